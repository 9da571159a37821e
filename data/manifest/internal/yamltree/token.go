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

// scan returns the scanner's tokens up to its first invalid one.
func scan(text string) (tokens token.Tokens, fault *textfile.Fault) {
	defer func() {
		if recover() != nil {
			fault = textfile.Start().Faultf("not valid YAML")
		}
	}()
	var s scanner.Scanner
	s.Init(normaliseSpace(text))
	tokens, _ = s.Scan() // an error is also the last token
	return tokens, nil
}

// locator finds each token in the text. The scanner's own positions drift
// after tabs and spaces, and matching its tokens against the text also proves
// that it has dropped nothing.
type locator struct {
	text    string
	offset  int
	at      textfile.Position
	indent  string // the space before the next token, if that starts a line
	first   bool
	flow    int
	lexemes []lexeme
}

func lex(text string) ([]lexeme, *textfile.Fault) {
	tokens, fault := scan(text)
	if fault != nil {
		return nil, fault
	}
	l := locator{text: text, at: textfile.Start(), lexemes: make([]lexeme, 0, len(tokens)+1)}
	for len(tokens) > 0 {
		l.skipSpace()
		used, fault := l.locate(tokens)
		if fault != nil {
			return nil, fault
		}
		tokens = tokens[used:]
	}
	if l.skipSpace(); l.offset < len(text) {
		return nil, l.unreadable()
	}
	l.add(endOfFile, 0, "")
	return l.lexemes, nil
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
	tk := tokens[0]
	if tk.Type == token.CommentType {
		if !strings.HasPrefix(l.rest(), "#") {
			return 0, l.unreadable()
		}
		l.advance(len(l.line()))
		return 1, nil
	}
	if r, _ := utf8.DecodeRuneInString(l.rest()); l.first && l.flow == 0 && (unicode.IsSpace(r) || strings.Contains(l.indent, "\t")) {
		return 0, l.at.Faultf("the line is indented with a tab or a special space; YAML needs plain spaces")
	}
	switch tk.Type {
	case token.InvalidType:
		if strings.Contains(tk.Error, "escape") || strings.HasPrefix(l.rest(), `"`) && strings.Contains(l.line(), `\`) {
			return 0, l.at.Faultf("not valid YAML: %s: %s", tk.Error, textfile.BackslashAdvice)
		}
		return 0, l.at.Faultf("not valid YAML: %s", tk.Error)
	case token.TagType, token.MappingKeyType:
		return 0, l.at.Faultf(`a manifest has no use for YAML's tags ("!") and complex keys ("?"); if this is text, put it in quotes`)
	case token.DirectiveType:
		return l.directive(tokens)
	case token.SingleQuoteType, token.DoubleQuoteType:
		return 1, l.quoted(tk)
	case token.LiteralType, token.FoldedType:
		return l.blockScalar(tokens)
	case token.AnchorType, token.AliasType:
		return l.name(tokens)
	}
	length, ok := span(l.rest(), tk.Value)
	if !ok {
		return 0, l.unreadable()
	}
	switch tk.Type {
	case token.SequenceStartType, token.MappingStartType:
		l.flow++
		l.add(tk.Value[0], length, "")
	case token.SequenceEndType, token.MappingEndType:
		l.flow--
		l.add(tk.Value[0], length, "")
	case token.SequenceEntryType, token.CollectEntryType, token.MappingValueType:
		l.add(tk.Value[0], length, "")
	case token.DocumentHeaderType:
		l.add(docStart, length, "")
	case token.DocumentEndType:
		l.add(docEnd, length, "")
	default:
		return 1, l.plain(length, tk.Value)
	}
	return 1, nil
}

// falseSpace matches a key or a list entry whose space is not one to YAML, as
// text pasted from a web page has.
var falseSpace = regexp.MustCompile(`^(?:-|[\w-]+:)[^\PZ ]`)

func (l *locator) plain(length int, value string) *textfile.Fault {
	source := l.rest()[:length]
	afterKey := !l.first && len(l.lexemes) > 0 && l.lexemes[len(l.lexemes)-1].kind == ':'
	if !afterKey && utf8.RuneCountInString(source) < length && falseSpace.MatchString(source) {
		return l.at.Faultf(`a no-break or other special space follows ":" or "-"; YAML needs a plain space`)
	}
	if strings.Contains(source, "\n") {
		return l.multiline(plain, length, value)
	}
	l.add(plain, length, source)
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

// multiline adds a scalar, unless normaliseSpace has changed its meaning.
func (l *locator) multiline(kind byte, length int, value string) *textfile.Fault {
	source := l.rest()[:length]
	if strings.Contains(source, "\n") && hasInnerTab(source) {
		return l.at.Faultf(`text of several lines cannot hold a tab; use spaces, or \t between double quotes`)
	}
	if hasLongGap(source) {
		return l.at.Faultf("the text holds more than %d empty lines in a row, which is the limit", maxGap)
	}
	l.add(kind, length, value)
	return nil
}

// directive skips a line such as "%YAML 1.2".
func (l *locator) directive(tokens token.Tokens) (int, *textfile.Fault) {
	if !strings.HasPrefix(l.rest(), "%YAML ") || len(l.lexemes) > 0 {
		return 0, l.unreadable()
	}
	used := 1
	for used < len(tokens) && tokens[used].Position.Line == tokens[0].Position.Line {
		used++
	}
	l.advance(len(l.line()))
	return used, nil
}

// numericEscapes matches a double-quoted scalar whose \x, \u and \U have their
// digits. The scanner takes any characters for digits, as in "art\units.png".
var numericEscapes = regexp.MustCompile(`^(?:[^\\]|\\[^xuU]|\\x[[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\U00(?:0[[:xdigit:]]|10)[[:xdigit:]]{4})*$`)

func (l *locator) quoted(tk *token.Token) *textfile.Fault {
	quote := byte('"')
	if tk.Type == token.SingleQuoteType {
		quote = '\''
	}
	source := quotedPrefix(l.rest(), quote)
	if source == "" {
		return l.unreadable()
	}
	if quote == '"' && strings.Contains(source, `\`) && !numericEscapes.MatchString(source) {
		return l.at.Faultf("not valid YAML: an escape lacks its digits: %s", textfile.BackslashAdvice)
	}
	value := tk.Value
	if strings.Contains(source, "\t") && !strings.Contains(source, "\n") { // the scanner saw spaces
		if quote == '\'' {
			value = strings.ReplaceAll(source[1:len(source)-1], "''", "'")
		} else if again, _ := scan(strings.NewReplacer(`\\`, `\\`, "\\\t", `\t`, "\t", `\t`).Replace(source)); len(again) == 1 {
			value = again[0].Value
		}
	}
	return l.multiline(quoted, len(source), value)
}

// quotedPrefix returns the quoted scalar that starts text, or "".
func quotedPrefix(text string, quote byte) string {
	if text == "" || text[0] != quote {
		return ""
	}
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return text[:i+1]
		}
	}
	return ""
}

// blockScalar joins a "|" or ">" line and the text below it into one lexeme.
func (l *locator) blockScalar(tokens token.Tokens) (int, *textfile.Fault) {
	if !strings.HasPrefix(l.rest(), tokens[0].Value[:1]) {
		return 0, l.unreadable()
	}
	used, header, value := 1, len(l.line()), ""
	if used < len(tokens) && tokens[used].Type == token.CommentType && strings.Contains(l.line(), "#") {
		used++
	}
	if used < len(tokens) && tokens[used].Type == token.StringType {
		value = tokens[used].Value
		used++
	}
	length, ok := span(l.rest()[header:], value)
	if !ok {
		return 0, l.unreadable()
	}
	return used, l.multiline(quoted, header+length, value)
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
