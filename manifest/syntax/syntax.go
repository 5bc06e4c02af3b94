// Package syntax parses a manifest's HCL at a bounded cost.
//
// HCL's parser recurses without a limit, holds all of a file's tokens at a hundred times the size of the text, and
// joins the pieces of a string in quadratic time. So a cheap scan goes first. It refuses what is past the limits,
// and finds the ends of the top-level statements, which the parser then gets a few at a time.
package syntax

import (
	"bytes"
	"fmt"
	"runtime"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// maxFaults is the number of errors after which the rest of a file is not worth reading. It may be no manifest at all.
const maxFaults = 20

// piece is some whole top-level statements.
type piece struct {
	start hcl.Pos
	end   int
	// signs are the offsets of the $ and % that are plain text in strings that have very many.
	signs []int

	body   *hclsyntax.Body
	faults hcl.Diagnostics
}

// Parse returns the body of a file, or its first errors.
func Parse(text []byte, path string) (*hclsyntax.Body, hcl.Diagnostics) {
	pieces, refusal := scan(text, path, func([]byte) {})
	if refusal != nil {
		return nil, hcl.Diagnostics{refusal}
	}
	parseSideBySide(pieces, text, path)
	return join(pieces)
}

// parseSideBySide leaves a piece unparsed only if maxFaults errors come before it.
func parseSideBySide(pieces []piece, text []byte, path string) {
	shares := make([][]*piece, min(runtime.GOMAXPROCS(0), len(pieces)))
	for i := range pieces {
		shares[i%len(shares)] = append(shares[i%len(shares)], &pieces[i])
	}
	parallel.Each(shares, func(share []*piece) {
		faults := 0
		for _, p := range share {
			if faults >= maxFaults {
				return
			}
			p.parse(text, path)
			faults += len(p.faults)
		}
	})
}

func (p *piece) parse(text []byte, path string) {
	source := hideSigns(text[p.start.Byte:p.end], p.signs, p.start.Byte)
	file, faults := hclsyntax.ParseConfig(source, path, p.start)
	p.body, p.faults = file.Body.(*hclsyntax.Body), faults
	if len(p.signs) > 0 && len(faults) == 0 {
		restoreSigns(p.body)
	}
}

func join(pieces []piece) (*hclsyntax.Body, hcl.Diagnostics) {
	whole := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: pieces[0].body.SrcRange}
	var faults hcl.Diagnostics
	for _, p := range pieces {
		faults = append(faults, p.faults...)
		if len(faults) >= maxFaults {
			return nil, faults[:maxFaults]
		}
		for name, attr := range p.body.Attributes {
			if first := whole.Attributes[name]; first != nil {
				faults = append(faults, redefined(first, attr))
			}
			whole.Attributes[name] = attr
		}
		whole.Blocks = append(whole.Blocks, p.body.Blocks...)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return whole, nil
}

func redefined(first, second *hclsyntax.Attribute) *hcl.Diagnostic {
	detail := fmt.Sprintf("The argument %q was already set at line %d. Set it only once.",
		first.Name, first.NameRange.Start.Line)
	return &hcl.Diagnostic{
		Severity: hcl.DiagError, Summary: "Attribute redefined", Detail: detail, Subject: &second.NameRange,
	}
}

// Comments lists the comments of a file that parses, in order.
func Comments(text []byte) []string {
	var comments []string
	// A file that parses is within the limits.
	_, _ = scan(text, "", func(comment []byte) {
		comments = append(comments, string(bytes.TrimSpace(comment)))
	})
	return comments
}

// Visit calls f for a node, and then for all the blocks, attributes and expressions below it.
func Visit(node hclsyntax.Node, f func(hclsyntax.Node)) {
	// HCL's own walk allocates for every node, so it gets only what is rare in a manifest.
	switch n := node.(type) {
	case *hclsyntax.Body:
		f(n)
		for _, attribute := range n.Attributes {
			Visit(attribute, f)
		}
		visitEach(n.Blocks, f)
	case *hclsyntax.Block:
		f(n)
		Visit(n.Body, f)
	case *hclsyntax.Attribute:
		f(n)
		Visit(n.Expr, f)
	case *hclsyntax.TupleConsExpr:
		f(n)
		visitEach(n.Exprs, f)
	case *hclsyntax.TemplateExpr:
		f(n)
		visitEach(n.Parts, f)
	case *hclsyntax.LiteralValueExpr:
		f(n)
	default:
		_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // it reports only what the visitor does
			f(n)
			return nil
		})
	}
}

func visitEach[N hclsyntax.Node](nodes []N, f func(hclsyntax.Node)) {
	for _, node := range nodes {
		Visit(node, f)
	}
}
