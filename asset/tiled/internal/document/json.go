package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

type jsonParser struct {
	*limiter
	d     *json.Decoder
	depth int
}

func parseJSON(text Text, m *limiter) (*Node, error) {
	p := jsonParser{limiter: m, d: json.NewDecoder(bytes.NewReader(text))}
	p.d.UseNumber()
	root := &Node{}
	_, err := p.token()
	if err == nil {
		err = p.members(func(key string) error { return p.member(root, key) })
	}
	offset := int(p.d.InputOffset())
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, text.Locate(len(text), errCutShort)
	case errors.As(err, &syntax):
		return nil, text.Locate(offset, fmt.Errorf("invalid JSON: %w", err))
	case err != nil:
		return nil, text.Locate(offset, err)
	case len(bytes.TrimLeft(text[offset:], space)) > 0:
		return nil, text.Locate(offset, errTrailing)
	}
	root.Name = rootName(root)
	return root, reshape(root)
}

func (p *jsonParser) token() (json.Token, error) {
	t, err := p.d.Token()
	switch t {
	case json.Delim('{'), json.Delim('['):
		p.depth++
	case json.Delim('}'), json.Delim(']'):
		p.depth--
	}
	return t, err
}

// value reads a scalar, or the start of an object or array.
func (p *jsonParser) value() (json.Token, error) {
	t, err := p.token()
	if err != nil {
		return nil, err
	}
	return t, p.count(1, p.depth)
}

// members calls read before each value of the open object, and closes it.
func (p *jsonParser) members(read func(key string) error) error {
	return p.items(func() error {
		t, err := p.token()
		if err != nil {
			return err
		}
		key, _ := t.(string)
		return read(key)
	})
}

// items calls read before each value of the open array, and closes it.
func (p *jsonParser) items(read func() error) error {
	for p.d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := p.token()
	return err
}

// skip reads the rest of the value that starts with t.
func (p *jsonParser) skip(t json.Token) error {
	next := func() error {
		t, err := p.value()
		if err != nil {
			return err
		}
		return p.skip(t)
	}
	switch t {
	case json.Delim('{'):
		return p.members(func(string) error { return next() })
	case json.Delim('['):
		return p.items(next)
	}
	return nil
}

func (p *jsonParser) add(parent *Node, name string) *Node {
	n := &Node{Name: name, Offset: int(p.d.InputOffset())}
	parent.Children = append(parent.Children, n)
	return n
}

// element reads the object that starts with t as a child of parent.
func (p *jsonParser) element(t json.Token, parent *Node, name string) error {
	if t != json.Delim('{') {
		return fmt.Errorf("each %s must be a JSON object", name)
	}
	n := p.add(parent, name)
	if err := p.members(func(key string) error { return p.member(n, key) }); err != nil {
		return err
	}
	return reshape(n)
}

// list reads the open array as children of parent.
func (p *jsonParser) list(parent *Node, name string) error {
	return p.items(func() error {
		t, err := p.value()
		if err != nil {
			return err
		}
		return p.element(t, parent, name)
	})
}

// member reads the value of one key into n.
func (p *jsonParser) member(n *Node, key string) error {
	if key == "data" && (n.Name == "layer" || n.Name == "chunk") {
		return p.cells(n)
	}
	t, err := p.value()
	if err != nil || t == nil {
		return err
	}
	item, wrapped := itemName(key)
	switch {
	case key == "value" && (n.Name == "property" || n.Name == "item"):
		return p.property(t, n)
	case t == json.Delim('{') && (key == "properties" || key == "tiles" || key == "tileproperties"):
		return errors.New("this JSON format is from before Tiled 1.2; open the file in a newer Tiled and save it again")
	case item != "" && t != json.Delim('['):
		return fmt.Errorf("%q must be a JSON array", key)
	case item != "" && wrapped:
		return p.list(p.add(n, key), item)
	case item != "":
		return p.list(n, item)
	case isElement(key) && n.Name != "text", key == "grid" && t == json.Delim('{'):
		return p.element(t, n, key)
	}
	text, _ := scalar(t)
	n.Attrs = append(n.Attrs, Attr{key, text})
	return p.skip(t)
}

// cells reads tile data whole: token by token would be many times slower.
func (p *jsonParser) cells(n *Node) error {
	var raw json.RawMessage
	if err := p.d.Decode(&raw); err != nil {
		return err
	}
	switch raw[0] {
	case '[':
		n.Text = raw[1 : len(raw)-1]
	case '"':
		n.Text = []byte(unquote(raw))
	default:
		return errors.New(`"data" must be an array of tile numbers or a base64 string`)
	}
	return p.count(1, p.depth)
}

// property reads the value, starting with t, of a property or an item of a list.
func (p *jsonParser) property(t json.Token, n *Node) error {
	text, kind := scalar(t)
	n.Attrs = append(n.Attrs, Attr{"impliedtype", kind})
	switch t {
	case json.Delim('['):
		return p.list(n, "item")
	case json.Delim('{'):
		members := p.add(n, "properties")
		return p.members(func(key string) error {
			t, err := p.value()
			if err != nil {
				return err
			}
			member := p.add(members, "property")
			member.Attrs = []Attr{{"name", key}}
			return p.property(t, member)
		})
	}
	n.Attrs = append(n.Attrs, Attr{"value", text})
	return nil
}

// scalar returns a token as the text of an attribute, and the property type
// that it implies.
func scalar(t json.Token) (text, kind string) {
	switch v := t.(type) {
	case string:
		return v, "string"
	case bool:
		return strconv.FormatBool(v), "bool"
	case json.Number:
		if _, err := v.Int64(); err == nil {
			return v.String(), "int"
		}
		return v.String(), "float"
	case json.Delim:
		if v == '[' {
			return "[...]", "list"
		}
		return "{...}", "class"
	}
	return "", "string"
}

// unquote returns the content of a JSON string, or "" if it is malformed.
func unquote(quoted []byte) string {
	if len(quoted) >= 2 && bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	var s string
	if json.Unmarshal(quoted, &s) != nil {
		return ""
	}
	return s
}
