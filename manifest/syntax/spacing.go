package syntax

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// spaced joins the tokens of a line, with a space between two unless they cling together.
func spaced(tokens hclsyntax.Tokens) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && !clings(tokens[:i], t.Type) {
			text.WriteByte(' ')
		}
		text.Write(t.Bytes)
	}
	return text.String()
}

// clings reports whether the next token follows the others without a space.
func clings(before hclsyntax.Tokens, next hclsyntax.TokenType) bool {
	last := before[len(before)-1]
	earlier := hclsyntax.TokenNil
	if len(before) > 1 {
		earlier = before[len(before)-2].Type
	}
	switch {
	case isInsideText(last.Type, next), isInsideName(last.Type, next):
		return true
	case next == hclsyntax.TokenComma, next == hclsyntax.TokenEllipsis:
		return true
	case last.Type == hclsyntax.TokenComma, string(last.Bytes) == "in" && earlier == hclsyntax.TokenIdent:
		return false
	case last.Type == hclsyntax.TokenBang:
		return true
	case last.Type == hclsyntax.TokenMinus:
		return awaitsOperand(earlier)
	case next == hclsyntax.TokenOBrack && isIndexed(last.Type):
		return true
	case last.Type == hclsyntax.TokenOBrace && next == hclsyntax.TokenCBrace:
		return true
	case isPadded(last.Type, next):
		return false
	default:
		return opens(last.Type) || closes(next)
	}
}

// isInsideText reports whether the gap between two tokens is within a string, where a space would change its value.
func isInsideText(last, next hclsyntax.TokenType) bool {
	switch last {
	case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit,
		hclsyntax.TokenTemplateSeqEnd:
		return true
	}
	return next == hclsyntax.TokenCQuote || next == hclsyntax.TokenCHeredoc
}

// isInsideName covers a.b, a::b and a call.
func isInsideName(last, next hclsyntax.TokenType) bool {
	joins := func(t hclsyntax.TokenType) bool { return t == hclsyntax.TokenDot || t == hclsyntax.TokenDoubleColon }
	return joins(last) || joins(next) || last == hclsyntax.TokenIdent && next == hclsyntax.TokenOParen
}

// awaitsOperand reports whether a minus after that token is a sign.
func awaitsOperand(t hclsyntax.TokenType) bool {
	switch t {
	case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenCQuote, hclsyntax.TokenComment,
		hclsyntax.TokenFatArrow, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		return false
	}
	return !closes(t)
}

func isIndexed(t hclsyntax.TokenType) bool {
	return t == hclsyntax.TokenIdent || t == hclsyntax.TokenNumberLit || closes(t)
}

// isPadded reports whether the gap is just inside braces, or between those of an interpolation and of an object.
func isPadded(last, next hclsyntax.TokenType) bool {
	return last == hclsyntax.TokenOBrace || next == hclsyntax.TokenCBrace ||
		startsInterpolation(last) && next == hclsyntax.TokenOBrace ||
		last == hclsyntax.TokenCBrace && next == hclsyntax.TokenTemplateSeqEnd
}

func startsInterpolation(t hclsyntax.TokenType) bool {
	return t == hclsyntax.TokenTemplateInterp || t == hclsyntax.TokenTemplateControl
}

func opens(t hclsyntax.TokenType) bool {
	return t == hclsyntax.TokenOParen || t == hclsyntax.TokenOBrack || t == hclsyntax.TokenOBrace ||
		startsInterpolation(t)
}

func closes(t hclsyntax.TokenType) bool {
	return t == hclsyntax.TokenCParen || t == hclsyntax.TokenCBrack || t == hclsyntax.TokenCBrace ||
		t == hclsyntax.TokenTemplateSeqEnd
}
