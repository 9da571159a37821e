package yamltree

import (
	"maps"
	"slices"
	"strings"

	"github.com/segue/segue/internal/suggest"
	"github.com/segue/segue/internal/textfile"
)

// bytesPerNode is how much aliased text counts as one more value.
const bytesPerNode = 32

// anchor is a value that aliases may stand for, with the cost of walking it.
type anchor struct {
	node   *textfile.Node
	weight int // its keys and values, long ones counted as several
	height int
}

func (p *parser) anchored(value func() *textfile.Node) *textfile.Node {
	l := p.take()
	if l.text == "" || p.next().kind == '&' {
		p.fail(l.Faultf(`not valid YAML: "&" starts an anchor, which needs a name and a value; if this is text, put it in quotes`))
	}
	if p.atKey() && p.next().Line == l.Line {
		p.fail(l.Faultf("an anchor cannot name a key; to name the keys below, end the line after &%s", l.text))
	}
	weight, deepest := p.weight, p.deepest
	p.deepest = p.depth
	n := value()
	p.anchors[l.text] = anchor{n, p.weight - weight, p.deepest - p.depth}
	p.deepest = max(p.deepest, deepest)
	return n
}

func (p *parser) alias() *textfile.Node {
	l := p.take()
	a, ok := p.anchors[l.text]
	switch {
	case !ok && (l.text == "" || strings.ContainsAny(l.text, `./\*`)): // a pattern, typed without quotes
		return p.node(l.Position, textfile.String, "*"+l.text)
	case !ok:
		p.fail(l.Faultf("no anchor %s stands before this alias%s; if it is a pattern, put it in quotes",
			textfile.Quote(l.text), suggest.Hint(l.text, maps.Keys(p.anchors))))
		return p.node(l.Position, textfile.Null, "")
	}
	p.nodes += a.weight
	p.weight += a.weight
	p.deepest = max(p.deepest, p.depth+a.height)
	switch {
	case p.nodes > p.limits.Nodes:
		p.fail(l.Faultf("aliases expand the file to more than %d keys and values, which is the limit", p.limits.Nodes))
	case p.deepest > p.limits.Depth:
		p.fail(p.limits.TooDeep(l.Position))
	}
	here := *a.node
	here.Position = l.Position
	return &here
}

// merge replaces the "<<" keys of an object by the entries that they bring in.
// The object's own keys win, and then the earlier source.
func (p *parser) merge(n *textfile.Node) *textfile.Node {
	if p.fault != nil || !slices.ContainsFunc(n.Keys, (*textfile.Node).Absent) {
		return n
	}
	merged := &textfile.Node{Position: n.Position, Kind: n.Kind}
	seen := map[string]bool{}
	add := func(key, value *textfile.Node) {
		merged.Keys, merged.Items = append(merged.Keys, key), append(merged.Items, value)
	}
	var sources []*textfile.Node
	for i, key := range n.Keys {
		switch value := n.Items[i]; {
		case !key.Absent():
			seen[key.Text] = true
			add(key, value)
		case value.Kind == textfile.List:
			sources = append(sources, value.Items...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		if source.Kind != textfile.Object {
			p.fail(source.Faultf(`"<<" merges keys and values, not %s`, source.Describe()))
		}
		for i, key := range source.Keys {
			if !seen[key.Text] {
				add(key, source.Items[i])
			}
		}
		for _, key := range source.Keys { // only now, so that a source's duplicates are reported
			seen[key.Text] = true
		}
	}
	return merged
}
