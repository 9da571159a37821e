// Package diagram draws scenes and stages as Mermaid or DOT. Nodes have made-up
// identifiers, so a scene's name appears only as a label.
package diagram

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/segue/segue/cmd/segue/internal/term"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/stages"
)

// lineLength is where a DOT label wraps. Graphviz fails on a very wide node and
// on a very long string.
const lineLength = 80

type edge struct {
	from, to int
	with     bool
}

// edges returns the links between scenes, each once.
func edges(scenes []data.Scene) (all []edge) {
	index, seen := make(map[string]int, len(scenes)), map[edge]bool{}
	for i, s := range scenes {
		index[s.Name] = i
	}
	for i, s := range scenes {
		for j, name := range slices.Concat(s.Next, s.With) {
			if e := (edge{i, index[name], j >= len(s.Next)}); !seen[e] {
				seen[e], all = true, append(all, e)
			}
		}
	}
	return all
}

// Mermaid draws scenes, whose links must be sound, as a flowchart.
func Mermaid(scenes []data.Scene) string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	for i, s := range scenes {
		shape := `["%s"]`
		if s.Modal {
			shape = `{{"%s"}}`
		} else if s.Persistent {
			shape = `(["%s"])`
		}
		fmt.Fprintf(&b, "    s%d"+shape+"\n", i, mermaidLabel(s.Name))
	}
	for _, e := range edges(scenes) {
		arrow := "-->"
		if e.with {
			arrow = "-. with .->"
		}
		fmt.Fprintf(&b, "    s%d %s s%d\n", e.from, arrow, e.to)
	}
	return b.String()
}

// mermaidLabel writes all but letters and digits as entities: even in quotes,
// Mermaid looks for HTML, Markdown, icons, formulas and directives.
func mermaidLabel(name string) string {
	text := []rune(term.Text(name))
	plain := func(i int) bool {
		return i >= 0 && i < len(text) && unicode.In(text[i], unicode.Letter, unicode.Digit, unicode.Mark)
	}
	var b strings.Builder
	for i, r := range text {
		joins := strings.ContainsRune(" -_", r) && plain(i-1) && plain(i+1)
		// "direction TB" anywhere in a line turns the whole line into that statement.
		if plain(i) || joins && !strings.HasSuffix(b.String(), "direction") {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

// DOT draws scenes, whose links must be sound, for Graphviz.
func DOT(scenes []data.Scene) string {
	var b strings.Builder
	b.WriteString("digraph scenes {\n    rankdir=LR;\n    node [shape=box];\n")
	for i, s := range scenes {
		shape := ""
		if s.Modal {
			shape = ", shape=hexagon"
		} else if s.Persistent {
			shape = ", style=rounded"
		}
		fmt.Fprintf(&b, "    s%d [label=%s%s];\n", i, dotLabel(s.Name), shape)
	}
	for _, e := range edges(scenes) {
		style := ""
		if e.with {
			style = ` [label="with", style=dashed]`
		}
		fmt.Fprintf(&b, "    s%d -> s%d%s;\n", e.from, e.to, style)
	}
	b.WriteString("}\n")
	return b.String()
}

// dotLabel quotes a name. Inside quotes, Graphviz still reads \N and &amp;.
func dotLabel(name string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var lines []string
	for line := range slices.Chunk([]rune(term.Text(name)), lineLength) {
		lines = append(lines, escape.Replace(string(line)))
	}
	return `"` + strings.Join(lines, `\n" + "`) + `"`
}

// StagesDOT is Table.Mermaid for Graphviz.
func StagesDOT(t stages.Table) string {
	var b strings.Builder
	b.WriteString("digraph stages {\n    node [shape=box, style=rounded];\n    start [shape=point];\n")
	fmt.Fprintf(&b, "    start -> %v;\n", data.Idle)
	for _, e := range t.Drawn() {
		fmt.Fprintf(&b, "    %v -> %v [label=%q];\n", e.From, e.To, e.Event)
	}
	b.WriteString("}\n")
	return b.String()
}
