package yamltree

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/segue/segue/internal/textfile"
)

// A lexeme's kind is its punctuation mark, or one of these.
const (
	endOfFile = 0
	plain     = 'p' // a scalar without quotes
	quoted    = 'q' // any other scalar
	docStart  = 's'
	docEnd    = 'e'
)

// lexeme is a token of the scanner's, tied to its place in the text.
type lexeme struct {
	textfile.Position
	kind       byte
	first      bool // nothing precedes it on its line
	start, end int
	text       string // of a scalar; the name of an anchor or an alias
}

// scan returns the scanner's tokens up to its first invalid one, or none if it
// panics. It gets spaces for tabs, which it drops or misreads.
func scan(text string) (tokens token.Tokens) {
	defer func() { _ = recover() }() // text without tokens is reported as unreadable
	var s scanner.Scanner
	s.Init(strings.ReplaceAll(text, "\t", " ") + "\n")
	tokens, _ = s.Scan() // an error is also the last token
	return tokens
}

// locator finds each token in the text. The scanner's own positions drift
// after tabs and spaces, and matching its tokens against the text also proves
// that it has dropped nothing.
type locator struct {
	text     string
	offset   int
	at       textfile.Position
	indent   string // the space before the next token, if that starts a line
	first    bool
	brackets []byte // that are open
	owner    int    // the column of the latest key or "-" outside brackets
	lexemes  []lexeme
}

// lex returns the lexemes of text, of which it expects about the given number.
func lex(text string, expected int) ([]lexeme, *textfile.Fault) {
	l := locator{text: text, at: textfile.Start(), lexemes: make([]lexeme, 0, expected)}
	for l.skipSpace(); l.offset < len(text); {
		tokens := l.scanLine()
		for line := l.at.Line; l.at.Line == line && l.offset < len(text); l.skipSpace() {
			used, fault := l.locate(tokens)
			if fault != nil {
				return nil, fault
			}
			tokens = tokens[used:]
		}
	}
	l.add(endOfFile, 0, "")
	return l.lexemes, nil
}

// scanLine returns the tokens of the rest of the line. The scanner is first led
// into the state that the lines before have left: as many open brackets as this
// one can close, and a key that awaits its value.
func (l *locator) scanLine() token.Tokens {
	line := l.line()
	if l.at.Column > 1 {
		line = " " + line // "---" and "%" are special only in the first column
	}
	if len(l.brackets) == 0 {
		return scan(line)
	}
	skip := min(len(l.brackets), 1+strings.Count(line, "]")+strings.Count(line, "}"))
	lead := " " + string(l.brackets[len(l.brackets)-skip:])
	if l.lastKind() == ':' {
		lead, skip = lead+`"": `, skip+2
	}
	tokens := scan(lead + line)
	return tokens[min(skip, len(tokens)):]
}

func (l *locator) lastKind() byte {
	if len(l.lexemes) == 0 {
		return endOfFile
	}
	return l.lexemes[len(l.lexemes)-1].kind
}

func (l *locator) rest() string { return l.text[l.offset:] }

func (l *locator) advance(n int) {
	l.at = l.at.After(l.rest()[:n])
	l.offset += n
}

func (l *locator) skipSpace() {
	space := l.rest()[:len(l.rest())-len(strings.TrimLeft(l.rest(), blanks))]
	newline := strings.LastIndexByte(space, '\n')
	l.first, l.indent = newline >= 0 || l.offset == 0, ""
	if l.first {
		l.indent = space[newline+1:]
	}
	l.advance(len(space))
}

func (l *locator) add(kind byte, length int, text string) {
	l.lexemes = append(l.lexemes, lexeme{l.at, kind, l.first, l.offset, l.offset + length, text})
	l.advance(length)
}

func (l *locator) line() string {
	line, _, _ := strings.Cut(l.rest(), "\n")
	return line
}

func (l *locator) unreadable() *textfile.Fault {
	return l.at.Faultf("not valid YAML: cannot read %s; if it is text, put it in quotes", textfile.Quote(l.line()))
}

// locate takes the first of tokens and any that belong to it, and says how many.
func (l *locator) locate(tokens token.Tokens) (int, *textfile.Fault) {
	switch r, _ := utf8.DecodeRuneInString(l.rest()); {
	case len(tokens) == 0:
		return 0, l.unreadable()
	case r == '#' && tokens[0].Type == token.CommentType:
		l.advance(len(l.line()))
		return 1, nil
	case l.first && len(l.brackets) == 0 && (unicode.IsSpace(r) || strings.Contains(l.indent, "\t")):
		return 0, l.at.Faultf("the line is indented with a tab or a special space; YAML needs plain spaces")
	case r == '"' || r == '\'':
		return 1, l.quoted()
	case (r == '|' || r == '>') && len(l.brackets) == 0:
		return 1, l.blockScalar()
	}
	switch tk := tokens[0]; tk.Type {
	case token.InvalidType:
		return 0, l.at.Faultf("not valid YAML: %s", tk.Error)
	case token.TagType, token.MappingKeyType:
		return 0, l.at.Faultf(`a manifest has no use for YAML's tags ("!") and complex keys ("?"); if this is text, put it in quotes`)
	case token.CommentType, token.SingleQuoteType, token.DoubleQuoteType, token.LiteralType, token.FoldedType:
		return 0, l.unreadable() // none of them can start here
	case token.DirectiveType:
		return 1, l.directive()
	case token.AnchorType, token.AliasType:
		return l.name(tokens)
	default:
		return 1, l.word(tk)
	}
}

// word takes a punctuation mark or a plain scalar.
func (l *locator) word(tk *token.Token) *textfile.Fault {
	length, ok := span(l.rest(), tk.Value)
	if !ok {
		return l.unreadable()
	}
	switch tk.Type {
	case token.SequenceStartType, token.MappingStartType, token.SequenceEndType, token.MappingEndType,
		token.SequenceEntryType, token.CollectEntryType, token.MappingValueType:
		l.follow(tk.Value[0])
		l.add(tk.Value[0], length, "")
	case token.DocumentHeaderType:
		l.add(docStart, length, "")
	case token.DocumentEndType:
		l.add(docEnd, length, "")
	default:
		return l.plain(length)
	}
	return nil
}

// follow keeps brackets and owner up to date with the next punctuation mark.
func (l *locator) follow(mark byte) {
	switch {
	case mark == '[' || mark == '{':
		l.brackets = append(l.brackets, mark)
	case mark == ']' || mark == '}':
		l.brackets = l.brackets[:max(len(l.brackets)-1, 0)]
	case len(l.brackets) > 0:
	case mark == '-':
		l.owner = l.at.Column
	case mark == ':' && len(l.lexemes) > 0:
		l.owner = l.lexemes[len(l.lexemes)-1].Column
	}
}

// falseSpace matches a key or a list entry whose space is not one to YAML, as
// text pasted from a web page has.
var falseSpace = regexp.MustCompile(`^(?:-|[\w-]+:)[^\PZ ]`)

func (l *locator) plain(length int) *textfile.Fault {
	source := l.rest()[:length]
	afterKey := !l.first && l.lastKind() == ':'
	if !afterKey && utf8.RuneCountInString(source) < length && falseSpace.MatchString(source) {
		return l.at.Faultf(`a no-break or other special space follows ":" or "-"; YAML needs a plain space`)
	}
	length, value := l.continued(length)
	l.add(plain, length, value)
	return nil
}

// span returns the length of the start of text that spells value, spaces aside.
func span(text, value string) (int, bool) {
	n := 0
	for i := range len(value) {
		if isBlank(value[i]) {
			continue
		}
		for n < len(text) && isBlank(text[n]) {
			n++
		}
		if n == len(text) || text[n] != value[i] {
			return 0, false
		}
		n++
	}
	return n, true
}

// directive skips a line such as "%YAML 1.2".
func (l *locator) directive() *textfile.Fault {
	if !strings.HasPrefix(l.rest(), "%YAML ") || len(l.lexemes) > 0 {
		return l.unreadable()
	}
	l.advance(len(l.line()))
	return nil
}

// name joins "&" or "*" and the word after it into one lexeme.
func (l *locator) name(tokens token.Tokens) (int, *textfile.Fault) {
	used, length := 0, 0
	for _, tk := range tokens {
		isWord := tk.Indicator == token.NotIndicator && tk.Type != token.InvalidType
		if used > 0 && !isWord && tk.Type != token.AliasType || !strings.HasPrefix(l.rest()[length:], tk.Value) {
			break
		}
		used, length = used+1, length+len(tk.Value)
	}
	if length == 0 {
		return 0, l.unreadable()
	}
	l.add(l.rest()[0], length, l.rest()[1:length])
	return used, nil
}
