// Package yamltree parses YAML into a tree with positions, in linear time.
//
// The tokens come from goccy/go-yaml's scanner, line by line. Its parser is not used: that
// takes quadratic time over the keys of a mapping, over empty values and over
// nesting, and cannot be given limits.
package yamltree

import (
	"regexp"
	"strings"

	"github.com/segue/segue/internal/textfile"
)

// Parse parses one document of decoded text. Aliases and merge keys are
// resolved, and count against the limits as what they stand for.
func Parse(text string, limits textfile.Limits) (*textfile.Node, *textfile.Fault) {
	marks, fault := checkScanCost(text, limits.Nodes)
	if fault != nil {
		return nil, fault
	}
	lexemes, fault := lex(text, marks*3/2)
	if fault != nil {
		return nil, fault
	}
	p := parser{text: text, rest: lexemes, limits: limits, anchors: map[string]anchor{}}
	p.accept(docStart)
	root := p.block(0, textfile.Start(), false)
	if !p.accept(docEnd) {
		p.accept(docStart)
	} else if p.next().kind != endOfFile {
		p.fail(p.next().Faultf("a second YAML document starts here; a manifest is one document"))
	}
	if l := p.next(); l.kind != endOfFile {
		if p.last.kind == docStart {
			p.fail(p.last.Faultf("a second YAML document starts here; a manifest is one document"))
		}
		p.unexpected()
	}
	if p.fault != nil {
		return nil, p.fault
	}
	return root, nil
}

// parser stops at its first fault: from then on it sees the end of the file.
type parser struct {
	text    string
	rest    []lexeme // ends with endOfFile
	last    lexeme
	fault   *textfile.Fault
	limits  textfile.Limits
	anchors map[string]anchor

	nodes, weight  int // so far; see anchor
	depth, deepest int
}

func (p *parser) next() lexeme { return p.peek(0) }

func (p *parser) peek(n int) lexeme { return p.rest[min(n, len(p.rest)-1)] }

func (p *parser) take() lexeme {
	if p.last = p.next(); len(p.rest) > 1 {
		p.rest = p.rest[1:]
	}
	return p.last
}

func (p *parser) accept(kind byte) bool {
	if p.next().kind != kind {
		return false
	}
	p.take()
	return true
}

func (p *parser) fail(fault *textfile.Fault) {
	if p.fault == nil {
		p.fault, p.rest = fault, p.rest[len(p.rest)-1:]
	}
}

func (p *parser) unexpected() {
	l := p.next()
	advice := "if it is part of a value, put the whole value in quotes"
	switch {
	case l.first:
		advice = `check the line's indentation, and that a key has ": " after it`
	case p.last.kind == quoted && strings.Contains(p.text[p.last.start:p.last.end], `\"`):
		advice = textfile.BackslashAdvice
	case l.kind == ':':
		advice = `check the line's indentation and the line before, or put a value that holds ": " in quotes`
	}
	p.fail(l.Faultf("not valid YAML: unexpected %s; %s", textfile.Quote(p.text[l.start:l.end]), advice))
}

func (p *parser) node(at textfile.Position, kind textfile.Kind, text string) *textfile.Node {
	p.weight += 1 + len(text)/bytesPerNode
	if p.nodes++; p.nodes > p.limits.Nodes {
		p.fail(p.limits.TooMany(at))
	}
	return &textfile.Node{Position: at, Kind: kind, Text: text}
}

// open starts a list or an object; close ends it.
func (p *parser) open(kind textfile.Kind) *textfile.Node {
	p.depth++
	if p.deepest = max(p.deepest, p.depth); p.depth > p.limits.Depth {
		p.fail(p.limits.TooDeep(p.next().Position))
	}
	return p.node(p.next().Position, kind, "")
}

func (p *parser) close(n *textfile.Node) *textfile.Node {
	p.depth--
	return n
}

// atKey reports whether a key and its colon come next, on one line.
func (p *parser) atKey() bool {
	key, colon := p.next(), p.peek(1)
	return (key.kind == plain || key.kind == quoted) && colon.kind == ':' && colon.Line == key.Line
}

// block parses a value that is indented past column. The value of a key may
// also be a list at the key's own column, but no list or key on the key's line.
func (p *parser) block(column int, empty textfile.Position, ofKey bool) *textfile.Node {
	l := p.next()
	outside := l.first && l.Column <= column && (!ofKey || l.kind != '-' || l.Column != column)
	switch {
	case outside, l.kind == endOfFile, l.kind == docStart, l.kind == docEnd:
		return p.node(empty, textfile.Null, "")
	case l.kind == '&':
		return p.anchored(func() *textfile.Node { return p.block(column, empty, ofKey) })
	case l.kind == '-' && (l.first || !ofKey):
		return p.blockList()
	case p.atKey() && (l.first || !ofKey):
		return p.blockObject()
	default:
		return p.flow()
	}
}

func (p *parser) blockList() *textfile.Node {
	n := p.open(textfile.List)
	for p.next().kind == '-' && p.next().Column == n.Column {
		dash := p.take()
		n.Items = append(n.Items, p.block(n.Column, dash.Position, false))
		p.endEntry(n.Column)
	}
	return p.close(n)
}

func (p *parser) blockObject() *textfile.Node {
	n := p.open(textfile.Object)
	for p.atKey() && p.next().Column == n.Column {
		key := p.key()
		p.take()
		n.Keys = append(n.Keys, key)
		n.Items = append(n.Items, p.block(n.Column, key.Position, true))
		p.endEntry(n.Column)
	}
	return p.close(p.merge(n))
}

// endEntry checks that a new line follows, indented no further than column.
func (p *parser) endEntry(column int) {
	if l := p.next(); l.kind != endOfFile && (!l.first || l.Column > column) {
		p.unexpected()
	}
}

// flow parses a scalar, an alias, or a collection in brackets.
func (p *parser) flow() *textfile.Node {
	switch l := p.next(); l.kind {
	case plain, quoted:
		return p.scalar(p.take())
	case '&':
		return p.anchored(p.flow)
	case '*':
		return p.alias()
	case '[':
		return p.close(p.bracketed(p.open(textfile.List), ']', p.flowItem))
	case '{':
		return p.close(p.merge(p.bracketed(p.open(textfile.Object), '}', p.flowPair)))
	case ',', ']', '}':
		if p.last.kind == ':' || p.last.kind == '&' {
			return p.node(p.last.Position, textfile.Null, "")
		}
	case endOfFile:
		return p.node(l.Position, textfile.Null, "") // the open bracket is reported
	}
	p.unexpected()
	return p.node(p.next().Position, textfile.Null, "")
}

func (p *parser) bracketed(n *textfile.Node, closer byte, entry func(*textfile.Node)) *textfile.Node {
	opener := p.take()
	for !p.accept(closer) {
		entry(n)
		switch l := p.next(); {
		case p.accept(','), l.kind == closer:
			continue
		case l.kind == endOfFile || l.Line > opener.Line:
			p.fail(l.Faultf(`not valid YAML: expected "," or "%c" for the "%c" on line %d`, closer, opener.kind, opener.Line))
		default:
			p.unexpected()
		}
		break
	}
	return n
}

func (p *parser) flowItem(list *textfile.Node) {
	for p.touching(':') { // one word, as in [12:30], which the scanner splits inside braces
		p.join()
	}
	if !p.atKey() {
		list.Items = append(list.Items, p.flow())
		return
	}
	pair := p.open(textfile.Object)
	p.flowPair(pair)
	list.Items = append(list.Items, p.close(p.merge(pair)))
}

func (p *parser) flowPair(object *textfile.Node) {
	if l := p.next(); l.kind != plain && l.kind != quoted {
		if l.kind != endOfFile {
			p.unexpected()
		}
		return
	}
	key := p.key()
	object.Keys = append(object.Keys, key)
	if !p.accept(':') {
		object.Items = append(object.Items, p.node(key.Position, textfile.Null, ""))
		return
	}
	// A decimal comma, as in {in: 0,3s}. YAML would see a key "3s" with no value.
	if p.touching(',') && isDigit(p.text[p.next().end-1]) && isDigit(p.peek(2).text[0]) && p.peek(3).kind != ':' {
		p.join()
	}
	object.Items = append(object.Items, p.flow())
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// touching reports whether two plain scalars come next, with only mark between.
func (p *parser) touching(mark byte) bool {
	left, right := p.next(), p.peek(2)
	return left.kind == plain && p.peek(1).kind == mark && right.kind == plain && right.start == left.end+1 && right.text != ""
}

// join makes one scalar of two that are touching.
func (p *parser) join() {
	joined := p.next()
	joined.end = p.peek(2).end
	if right := p.peek(2); right.text == p.text[right.start:right.end] && len(joined.text) == right.start-1-joined.start {
		joined.text = p.text[joined.start:joined.end] // no copy, so that a long chain takes linear time
	} else {
		joined.text += string(p.peek(1).kind) + right.text
	}
	p.rest = p.rest[2:]
	p.rest[0] = joined
}

// key returns a key, which is always text, except that a merge key is Null.
func (p *parser) key() *textfile.Node {
	l := p.take()
	if l.kind == plain && l.text == "<<" {
		return p.node(l.Position, textfile.Null, l.text)
	}
	return p.node(l.Position, textfile.String, l.text)
}

// number is YAML 1.2's, without leading zeros: 007 keeps its digits as text.
var number = regexp.MustCompile(`^(?:[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|0x[[:xdigit:]]+|0o[0-7]+)$`)

func (p *parser) scalar(l lexeme) *textfile.Node {
	n := p.node(l.Position, textfile.String, l.text)
	if l.kind == quoted {
		if p.text[l.start] == '"' {
			n.Escape = textfile.FirstEscape(p.text[l.start:l.end])
		}
		return n
	}
	switch l.text {
	case "", "~", "null", "Null", "NULL":
		n.Kind = textfile.Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		n.Kind = textfile.Bool
	default:
		if strings.ContainsAny(l.text[:1], "0123456789+-.") && number.MatchString(l.text) {
			n.Kind = textfile.Number
		}
	}
	return n
}
