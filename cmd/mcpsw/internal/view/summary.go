package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
)

// summary prints a line for each server and action.
func (p *Printer) summary(pl *plan.Plan) {
	steps := slices.Collect(pl.Changing())
	clients := clientsOf(steps)
	width := 0
	for _, step := range steps {
		width = max(width, min(len(step.Server), p.Width/3))
	}
	printRows := func(action plan.Action, sign string, style Style) {
		servers := groupBy(steps, func(step *plan.Step) (string, bool) { return step.Server, step.Action == action })
		for _, server := range servers {
			head := "  " + sign + " "
			indent := len(head) + width + 2
			p.Write(style, head)
			p.Write(Bold, fit(server.name, width), "  ")
			p.wrap(Plain, indent, indent, describe(server.steps, clients))
		}
	}
	printRows(plan.Create, "+", Green)
	printRows(plan.Update, "~", Yellow)
	printRows(plan.Delete, "-", Red)
}

// sideEffects prints what only the diffs would have said, and a person should know.
func (p *Printer) sideEffects(pl *plan.Plan, backups map[string]string) {
	servers := groupBy(slices.Collect(pl.Changing()), func(step *plan.Step) (string, bool) { return step.Server, true })
	// Servers of which the same is to be said share a line.
	var texts []string
	serversOf := map[string][]string{}
	for _, server := range servers {
		remarks := groupBy(server.steps, func(step *plan.Step) (string, bool) {
			return strings.Join(step.Remarks, "; "), len(step.Remarks) > 0
		})
		for _, remark := range remarks {
			text := remark.name
			if len(remark.steps) < len(server.steps) {
				text += " (in " + Join(clientsOf(remark.steps)) + ")"
			}
			if serversOf[text] == nil {
				texts = append(texts, text)
			}
			serversOf[text] = append(serversOf[text], server.name)
		}
	}
	for _, text := range texts {
		p.indented(Yellow, 2, Join(serversOf[text])+": "+text)
	}
	for _, backup := range slices.Sorted(maps.Values(backups)) {
		p.indented(Yellow, 2, p.backupNotice(backup))
	}
}

// group is the steps that have something in common.
type group struct {
	name  string
	steps []*plan.Step
}

// groupBy keeps the order in which the groups first appear. It leaves out the steps that belong to none.
func groupBy(steps []*plan.Step, nameOf func(*plan.Step) (name string, belongs bool)) []group {
	var groups []group
	indexes := map[string]int{}
	for _, step := range steps {
		name, belongs := nameOf(step)
		if !belongs {
			continue
		}
		i, known := indexes[name]
		if !known {
			i = len(groups)
			indexes[name] = i
			groups = append(groups, group{name: name})
		}
		groups[i].steps = append(groups[i].steps, step)
	}
	return groups
}

// describe names the clients of one server's steps, briefly, and those that stand out.
func describe(steps []*plan.Step, all []string) string {
	clients := clientsOf(steps)
	text := nameAmong(clients, all)
	for _, special := range groupBy(steps, flagOrRoute) {
		text += "; " + special.name
		if some := clientsOf(special.steps); len(some) < len(clients) {
			text += " in " + nameAmong(some, clients)
		}
	}
	return text
}

// flagOrRoute is a step's flag, or else its route unless that is the native one.
func flagOrRoute(step *plan.Step) (string, bool) {
	if step.Flag != "" {
		return strings.TrimPrefix(string(step.Flag), "mcp."), true
	}
	return string(step.Route), step.Route != "" && step.Route != adapters.Native
}

// nameAmong names some of all the clients, by the others where that is shorter.
func nameAmong(some, all []string) string {
	others := lists.Without(all, some)
	switch {
	case len(some) <= 3 || len(others) >= len(some)/2:
		return strings.Join(some, ", ")
	case len(others) == 0:
		return fmt.Sprintf("all %d clients", len(all))
	default:
		return "all but " + strings.Join(others, ", ")
	}
}

// tally counts a plan's changes.
type tally struct {
	creates, updates, deletes, files int
}

func tallyOf(p *plan.Plan) tally {
	counts := map[plan.Action]int{}
	files := map[string]bool{}
	for step := range p.Changing() {
		counts[step.Action]++
		files[step.File()] = true
	}
	return tally{
		creates: counts[plan.Create],
		updates: counts[plan.Update],
		deletes: counts[plan.Delete],
		files:   len(files),
	}
}

func (t tally) planned() string {
	const format = "%d to create, %d to update, %d to delete, in %s"
	return fmt.Sprintf(format, t.creates, t.updates, t.deletes, Count(t.files, "file"))
}

func (t tally) done() string {
	const format = "%d created, %d updated, %d deleted, in %s"
	return fmt.Sprintf(format, t.creates, t.updates, t.deletes, Count(t.files, "file"))
}
