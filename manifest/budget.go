package manifest

import (
	"math"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/syntax"
)

// The budget bounds the memory and the time of evaluation. Its unit is a byte: each part of an expression costs the
// size of its value, each time that it is evaluated.
const (
	evaluationBudget = 128 << 20
	valueCost        = 64
	faultCost        = 16 << 10
	// textCost is per byte that reaches a server, so that no computed manifest is much larger than a written one.
	textCost = 4
)

type budget struct {
	spent    int64
	reported bool
}

func (b *budget) isSpent() bool { return b.spent > evaluationBudget }

// charge reports whether the budget covers a cost.
func (b *budget) charge(cost int64) bool {
	b.spent += min(cost, evaluationBudget+1)
	return !b.isSpent()
}

// afford charges the budget, and reports the place at which it is first found spent.
func (l *loader) afford(at hcl.Range, cost int) bool {
	if l.budget.charge(int64(cost)) {
		return true
	}
	l.report(at, diag.Errorf(diag.ManifestInvalid, "the expressions compute more than the limit of 128 MiB").
		Next("look for a loop in a loop, or a value that is doubled again and again"))
	l.budget.reported = true
	return false
}

// admit charges the budget for a value, and reports one that is past a limit.
func (l *loader) admit(at hcl.Range, v cty.Value, as role) bool {
	var m measure
	m.add(v, 0)
	switch {
	case m.tooDeep:
		l.report(at, diag.Errorf(diag.ManifestInvalid, "a value is nested deeper than the limit of 200").
			Next("flatten it"))
		return false
	case m.hugeNumber:
		l.report(at, hugeNumber())
		return false
	case as == converted || as == madeText:
		// To find a common type, cty compares each item with each.
		l.budget.charge(m.pairs)
	}
	l.budget.charge(m.size)
	return l.afford(at, 0)
}

// measure sums up a value.
type measure struct {
	size int64
	// pairs counts the pairs of items within each tuple and object.
	pairs               int64
	tooDeep, hugeNumber bool
}

func (m *measure) add(v cty.Value, depth int) {
	m.size += valueCost
	switch {
	case !isPresent(v) || m.size > evaluationBudget:
	case v.Type() == cty.String:
		m.size += int64(len(v.AsString()))
	case v.Type() == cty.Number:
		m.hugeNumber = m.hugeNumber || isHuge(v)
	case !v.CanIterateElements():
	case depth >= syntax.MaxDepth:
		m.tooDeep = true
	default:
		if items := int64(v.LengthInt()); v.Type().IsTupleType() || v.Type().IsObjectType() {
			m.pairs += items * items / 2
		}
		for key, item := range v.Elements() {
			if key.Type() == cty.String {
				m.size += int64(len(key.AsString()))
			}
			m.add(item, depth+1)
		}
	}
}

func sizeOf(values ...cty.Value) int64 {
	var m measure
	for _, v := range values {
		m.add(v, 0)
	}
	return m.size
}

// isHuge reports whether a number is so far from 1 that spelling it out would take long.
func isHuge(number cty.Value) bool {
	exponent := number.AsBigFloat().MantExp(nil)
	return math.Abs(float64(exponent)) > syntax.MaxDigits*math.Log2(10)
}

// isHugeNumberText reports whether v is text that would take long to parse as a number, or would give a huge one.
func isHugeNumberText(v cty.Value) bool {
	if !isString(v) {
		return false
	}
	if len(v.AsString()) > syntax.MaxDigits {
		return true
	}
	number, err := cty.ParseNumberVal(v.AsString())
	return err == nil && isHuge(number)
}

// callCost bounds what a function does beyond reading its arguments. A meter would see the result too late.
func callCost(name string, args []cty.Value) int64 {
	if len(args) == 0 || !isPresent(args[0]) {
		return 0
	}
	switch name {
	case "join":
		return (sizeOf(args[0]) - valueCost) * sizeOf(args[1:]...) / valueCost
	case "replace", "regex", "regexall", "regexreplace", "trim":
		return sizeOf(args[0]) * (sizeOf(args[1:]...) - valueCost*int64(len(args)-1))
	case "split":
		return sizeOf(args[1:]...) * valueCost / 4
	case "distinct":
		return sizeOf(args[0]) * int64(args[0].LengthInt()) / 16
	case "format":
		return formatCost(args[0].AsString(), args[1:])
	case "formatlist":
		rows := 1
		for _, arg := range args[1:] {
			if isPresent(arg) && arg.CanIterateElements() {
				rows = max(rows, arg.LengthInt())
			}
		}
		return formatCost(args[0].AsString(), args[1:]) * int64(rows) / 4
	case "jsondecode":
		return jsonCost(args[0].AsString())
	default:
		return 0
	}
}

var formatVerb = pattern.Lazy(`%[-+# 0]*(\d*)\.?(\d*)(?:\[\d*\])?(.)`)

// formatCost takes each verb to print the largest argument, at its width and precision.
func formatCost(format string, args []cty.Value) int64 {
	largest, hugeText := int64(0), false
	for _, arg := range args {
		for _, v := range cty.DeepValues(arg) {
			hugeText = hugeText || isHugeNumberText(v)
			if v.Type().IsPrimitiveType() || !arg.Type().IsListType() && !arg.Type().IsTupleType() {
				largest = max(largest, sizeOf(v))
			}
		}
	}
	cost := int64(len(format))
	for _, verb := range formatVerb().FindAllStringSubmatch(format, -1) {
		// An error gives 0 for no digits, and the largest number for too many.
		width, _ := strconv.ParseInt(verb[1], 10, 32)
		precision, _ := strconv.ParseInt(verb[2], 10, 32)
		cost += width + precision
		switch verb[3] {
		case "%":
		case "s", "q":
			cost += largest
		case "v":
			cost += sizeOf(args...)
		default:
			cost += syntax.MaxDigits
			if hugeText {
				return evaluationBudget + 1
			}
		}
		if cost > evaluationBudget {
			break
		}
	}
	return cost
}

// jsonCost allows for cty reading a JSON text once more for each level, and a number in quadratic time.
func jsonCost(text string) int64 {
	var cost, depth, digits int64
	for _, c := range []byte(text) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case ',':
			cost += valueCost
		}
		digits++
		if c < '0' || c > '9' {
			digits = 0
		}
		cost += depth + digits/syntax.MaxDigits
	}
	return cost
}
