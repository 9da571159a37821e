package textfile

import (
	"encoding/json"
	"errors"
	"strings"
)

// Limits bounds what a parser accepts.
type Limits struct {
	Depth int // lists and objects inside one another
	Nodes int // keys and values in all
}

// TooDeep returns the fault for passing l.Depth.
func (l Limits) TooDeep(at Position) *Fault {
	return at.Faultf("values are nested more than %d deep, which is the limit", l.Depth)
}

// TooMany returns the fault for passing l.Nodes.
func (l Limits) TooMany(at Position) *Fault {
	return at.Faultf("the file has more than %d keys and values, which is the limit", l.Nodes)
}

// ParseJSON parses decoded text. It allows comments and trailing commas.
func ParseJSON(text string, limits Limits) (*Node, *Fault) {
	strict, fault := strictJSON(text, limits)
	if fault != nil {
		return nil, fault
	}
	if !json.Valid(strict) {
		return nil, syntaxFault(text, strict)
	}
	w := walker{source: text, text: string(strict), at: Start(), limits: limits}
	return w.value()
}

// strictJSON replaces comments and trailing commas by spaces, byte for byte,
// and checks the depth.
func strictJSON(text string, limits Limits) ([]byte, *Fault) {
	out := []byte(text)
	depth, last, comma := 0, byte(0), -1
	for i := 0; i < len(out); i++ {
		c := out[i]
		if n := commentLength(text[i:]); n > 0 {
			copy(out[i:], strings.Repeat(" ", n))
			i += n - 1
			continue
		}
		switch c {
		case '/':
			return out, nil // no JSON, whatever follows
		case ' ', '\t', '\n':
			continue
		case '"':
			i += stringLength(text[i:]) - 1
		case '[', '{':
			if depth++; depth > limits.Depth {
				return nil, limits.TooDeep(Start().After(text[:i]))
			}
		case ']', '}':
			if depth--; comma >= 0 {
				out[comma] = ' '
			}
		}
		if comma = -1; c == ',' && last != '[' && last != '{' {
			comma = i
		}
		last = c
	}
	return out, nil
}

func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		body, _, closed := strings.Cut(rest, "*/")
		if !closed {
			return 0 // left for the syntax check
		}
		return len(body) + len("/**/")
	}
	return 0
}

// stringLength measures the string that starts text, quotes included.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func syntaxFault(text string, strict []byte) *Fault {
	if strings.TrimSpace(string(strict)) == "" {
		return Start().Faultf("the file is empty")
	}
	err := json.Unmarshal(strict, new(json.RawMessage))
	offset, message := len(text), err.Error()
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) && !strings.Contains(message, "unexpected end") {
		offset = min(max(int(syntax.Offset)-1, 0), len(text))
	}
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	switch rest := text[offset:]; {
	case strings.Contains(message, "escape"), strings.Contains(line, `\"`):
		message += ": " + BackslashAdvice
	case strings.IndexAny(rest, "'‘’“”„") == 0:
		message = `text must stand between straight double quotes (")`
	}
	return Start().After(text[:offset]).Faultf("not valid JSON: %s", message)
}

// walker builds the tree of text that is known to be valid JSON.
type walker struct {
	source string // as text, but with its comments, for positions
	text   string
	offset int
	at     Position
	limits Limits
	nodes  int
}

func (w *walker) advance(n int) string {
	w.at = w.at.After(w.source[w.offset : w.offset+n])
	w.offset += n
	return w.text[w.offset-n : w.offset]
}

// next skips spaces and separators, and returns the byte after them.
func (w *walker) next() byte {
	rest := w.text[w.offset:]
	w.advance(len(rest) - len(strings.TrimLeft(rest, " \t\n,:")))
	return w.text[w.offset]
}

func (w *walker) value() (*Node, *Fault) {
	c := w.next()
	if w.nodes++; w.nodes > w.limits.Nodes {
		return nil, w.limits.TooMany(w.at)
	}
	n, rest := &Node{Position: w.at}, w.text[w.offset:]
	switch c {
	case '[':
		n.Kind = List
		return n, w.children(n, ']')
	case '{':
		n.Kind = Object
		return n, w.children(n, '}')
	case '"':
		quoted := w.advance(stringLength(rest))
		n.Kind, n.Text = String, quoted[1:len(quoted)-1]
		if strings.Contains(quoted, `\`) {
			n.Escape = FirstEscape(quoted)
			if err := json.Unmarshal([]byte(quoted), &n.Text); err != nil {
				return nil, n.Faultf("not valid JSON: %v", err)
			}
		}
		return n, nil
	case 'n':
		n.Kind = Null
	case 't', 'f':
		n.Kind = Bool
	default:
		n.Kind = Number
	}
	end := strings.IndexAny(rest, " \t\n,]}")
	if end < 0 {
		end = len(rest)
	}
	n.Text = w.advance(end)
	return n, nil
}

func (w *walker) children(n *Node, closer byte) *Fault {
	w.advance(1)
	for w.next() != closer {
		child, fault := w.value()
		if fault != nil {
			return fault
		}
		if n.Kind == Object && len(n.Keys) == len(n.Items) {
			n.Keys = append(n.Keys, child)
		} else {
			n.Items = append(n.Items, child)
		}
	}
	w.advance(1)
	return nil
}
