package syntax

import (
	"bytes"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
)

// The limits. A token is a word, a number, a sign, a comment, a line's end or a piece of a string.
const (
	MaxDepth = 200
	// MaxDigits bounds a number, whose conversion takes quadratic time.
	MaxDigits          = 1000
	maxOperators       = 2000
	maxStatementTokens = 200_000
	maxFileTokens      = 2_000_000
	// maxJoinedBytes bounds a string's length times its pieces, which is what the parser copies to join them.
	maxJoinedBytes = 1 << 32
)

// pieceSize is the least that the parser is given at once.
const pieceSize = 512

// level is a bracket, a string or a heredoc that is open.
type level struct {
	// closer is the byte that ends it, and is 0 for a heredoc, which ends at a line that holds only its marker.
	closer byte
	marker []byte
	start  int
	// operators counts those of the expression that is under way at this level.
	operators int
	// pieces and signs count those of a string.
	pieces, signs int
}

func (l *level) isText() bool { return l.closer == '"' || l.closer == 0 }

// scanner follows HCL's lexer just far enough to know what is text, what is a comment and what is open.
type scanner struct {
	text []byte
	path string
	at   int
	// open starts with a level that stands for the file.
	open []level
	// operators is the sum over the open levels.
	operators int
	tokens    int
	// statement is where the current top-level statement starts, and tokensBefore the count at that place.
	statement, tokensBefore int
	// lastCommentEnd is the offset of the text's last */, or -1.
	lastCommentEnd int
	canHideSigns   func() bool
	onComment      func(comment []byte)

	pieces  []piece
	current piece
	// broken is set by a string that its line does not close, after which nothing can be told apart.
	broken  bool
	refusal *hcl.Diagnostic
}

// scan cuts a text into at least one piece, or says which limit it passes.
func scan(text []byte, path string, onComment func([]byte)) ([]piece, *hcl.Diagnostic) {
	s := &scanner{
		text: text, path: path, onComment: onComment,
		open:           []level{{closer: '\n'}},
		lastCommentEnd: bytes.LastIndex(text, []byte("*/")),
		canHideSigns:   sync.OnceValue(func() bool { return canHideSigns(text) }),
		current:        piece{start: hcl.InitialPos},
	}
	for s.at < len(text) && !s.broken && s.refusal == nil {
		if s.innermost().isText() {
			s.scanText()
		} else {
			s.scanCode()
		}
		s.checkLimits()
	}
	s.cut()
	return s.pieces, s.refusal
}

func (s *scanner) innermost() *level { return &s.open[len(s.open)-1] }

func (s *scanner) has(prefix string) bool { return bytes.HasPrefix(s.text[s.at:], []byte(prefix)) }

// skipTo moves to the next of those bytes, or to the end.
func (s *scanner) skipTo(stops string) {
	if n := bytes.IndexAny(s.text[s.at:], stops); n >= 0 {
		s.at += n
	} else {
		s.at = len(s.text)
	}
}

// scanCode passes one token outside of strings.
func (s *scanner) scanCode() {
	start, c := s.at, s.text[s.at]
	if c == ' ' || c == '\t' {
		s.at++
		return
	}
	s.tokens++
	switch {
	case isWordByte(c):
		s.scanWord()
	case c == '#' || c == '/' && s.has("//"):
		s.skipTo("\n")
		s.onComment(s.text[start:s.at])
	case c == '/' && s.has("/*") && s.lastCommentEnd >= s.at+len("/*"):
		s.at += len("/*")
		s.at += bytes.Index(s.text[s.at:], []byte("*/")) + len("*/")
		s.onComment(s.text[start:s.at])
	case c == '<' && s.has("<<"):
		s.scanHeredocStart()
	case c == '=' && (s.has("==") || s.has("=>")), (c == '<' || c == '>' || c == '!') && s.has(string(c)+"="):
		s.at += 2
		s.countOperator()
	default:
		s.at++
		s.scanSign(c)
	}
}

func (s *scanner) scanSign(c byte) {
	switch c {
	case '"':
		s.push(level{closer: '"'})
	case '(':
		s.push(level{closer: ')'})
	case '[':
		s.push(level{closer: ']'})
	case '{':
		s.push(level{closer: '}'})
	case ')', ']', '}':
		s.closeBracket(c)
	case ',', '=':
		s.endExpression()
	case '!', '-', '+', '*', '/', '%', '?', '&', '|', '<', '>':
		s.countOperator()
	case '\n':
		if len(s.open) == 1 {
			s.endStatement()
		}
	}
}

func isWordByte(c byte) bool {
	return c == '_' || isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c >= utf8.RuneSelf
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// scanWord passes a name or a number. A name may hold a hyphen, which after a number is an operator.
func (s *scanner) scanWord() {
	start := s.at
	isNumber := isDigit(s.text[start])
	for s.at < len(s.text) && (isWordByte(s.text[s.at]) || s.text[s.at] == '-' && !isNumber) {
		s.at++
	}
	if isNumber && s.at-start > MaxDigits {
		s.refuse(start, "a number is longer than the limit of 1,000 digits", "put it in quotes")
	}
}

// scanHeredocStart passes <<MARKER and its line's end, or else only the first sign.
func (s *scanner) scanHeredocStart() {
	rest := bytes.TrimPrefix(s.text[s.at+len("<<"):], []byte("-"))
	n := 0
	for n < len(rest) && (isWordByte(rest[n]) || rest[n] == '-') {
		n++
	}
	body, isHeredoc := bytes.CutPrefix(bytes.TrimPrefix(rest[n:], []byte("\r")), []byte("\n"))
	if n == 0 || !isHeredoc {
		s.at++
		s.countOperator()
		return
	}
	s.at = len(s.text) - len(body)
	s.push(level{marker: rest[:n]})
	s.endHeredocIfMarked()
}

// endHeredocIfMarked is called at the start of each line of a heredoc.
func (s *scanner) endHeredocIfMarked() {
	line, _, _ := bytes.Cut(s.text[s.at:], []byte("\n"))
	if bytes.Equal(bytes.TrimSpace(line), s.innermost().marker) {
		s.at += len(line)
		s.pop()
	}
}

// scanText passes the plain text of a string or heredoc, and the next thing that is not.
func (s *scanner) scanText() {
	quoted := s.innermost().closer == '"'
	if quoted {
		s.skipTo("\"\\$%\n")
	} else {
		s.skipTo("$%\n")
	}
	if s.at == len(s.text) {
		return
	}
	c := s.text[s.at]
	s.at++
	switch {
	case c == '"':
		s.pop()
	case c == '\\':
		if s.has(`"`) || s.has(`\`) {
			s.at++
		}
	case c == '\n' && quoted:
		s.broken = true
	case c == '\n':
		s.countPiece()
		s.endHeredocIfMarked()
	case s.has("{"):
		s.at++
		s.tokens++
		s.push(level{closer: '}'})
	case s.has(string(c) + "{"):
		s.at += len("${")
		s.countPiece()
	default:
		s.scanPlainSign()
	}
}

func (s *scanner) scanPlainSign() {
	text := s.innermost()
	text.signs++
	if text.signs > fewSigns && s.canHideSigns() {
		s.current.signs = append(s.current.signs, s.at-1)
	} else {
		s.countPiece()
	}
}

func (s *scanner) countPiece() {
	text := s.innermost()
	text.pieces++
	s.tokens++
	if int64(text.pieces)*int64(s.at-text.start) > maxJoinedBytes {
		s.refuse(text.start, "a string has more lines and escapes than the limit for its length",
			"keep such a text in a file of its own")
	}
}

func (s *scanner) countOperator() {
	s.innermost().operators++
	s.operators++
}

func (s *scanner) endExpression() {
	s.operators -= s.innermost().operators
	s.innermost().operators = 0
}

func (s *scanner) push(l level) {
	l.start = s.at - 1
	s.open = append(s.open, l)
}

func (s *scanner) pop() {
	s.endExpression()
	s.open = s.open[:len(s.open)-1]
}

// closeBracket also closes the brackets inside it that were left open. One that closes nothing is the
// parser's to report.
func (s *scanner) closeBracket(closer byte) {
	for i := len(s.open) - 1; i > 0 && !s.open[i].isText(); i-- {
		if s.open[i].closer != closer {
			continue
		}
		for len(s.open) > i {
			s.pop()
		}
		return
	}
}

func (s *scanner) endStatement() {
	s.endExpression()
	s.statement, s.tokensBefore = s.at, s.tokens
	if s.at-s.current.start.Byte >= pieceSize && s.at < len(s.text) {
		s.cut()
	}
}

// cut ends the current piece, and starts the next.
func (s *scanner) cut() {
	start := s.current.start
	s.current.end = s.at
	s.pieces = append(s.pieces, s.current)
	lines := bytes.Count(s.text[start.Byte:s.at], []byte("\n"))
	s.current = piece{start: hcl.Pos{Line: start.Line + lines, Column: 1, Byte: s.at}}
}

func (s *scanner) checkLimits() {
	const unclosed = "look for a bracket that is not closed"
	switch {
	case len(s.open)-1 > MaxDepth:
		s.refuse(s.at-1, "the nesting is deeper than the limit of 200", unclosed)
	case s.operators > maxOperators:
		s.refuse(s.at-1, "an expression has more operators than the limit of 2,000", "split it with locals")
	case s.tokens-s.tokensBefore > maxStatementTokens:
		const tooLong = "a block has more words and signs than the limit of 200,000"
		s.refuse(s.statement, tooLong, unclosed+", or split the block")
	case s.tokens > maxFileTokens:
		s.refuse(s.statement, "the file has more words and signs than the limit of 2,000,000",
			"check that this is the file that you meant")
	}
}

func (s *scanner) refuse(offset int, cause, next string) {
	before := s.text[:offset]
	at := hcl.Pos{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]),
		Byte:   offset,
	}
	s.refusal = &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  TooLarge,
		Detail:   strings.Join([]string{cause, next}, ". "),
		Subject:  &hcl.Range{Filename: s.path, Start: at, End: at},
	}
}

// TooLarge is the summary of an error that refuses a text for passing a limit.
const TooLarge = "Too large"
