// Package stages is the one table that defines the machine: its stages, their
// edges and their shares of the progress bar. The manager runs it and the
// diagrams are drawn from it.
package stages

import (
	"fmt"
	"strings"

	"github.com/segue/segue/data"
)

// Move names an edge.
type Move string

// The moves.
const (
	Next   Move = "next"   // the way of a Change or Reload
	Add    Move = "add"    // an Add has nothing to exit or unload
	Remove Move = "remove" // a Remove or Close has nothing to load or enter
	Done   Move = "done"   // an Add, Remove or Close with no fade is over
	Fail   Move = "fail"   // an error, a panic, a timeout or a cancel
	Lift   Move = "lift"   // the same, while the old scenes are untouched
	Yield  Move = "yield"  // a replacing request, or Close, takes over
)

// Edge leads to another stage.
type Edge struct {
	Move Move
	To   data.Stage
}

// Row is a stage with its weight in the progress of a change, and its edges.
type Row struct {
	Stage  data.Stage
	Weight float64
	Edges  []Edge
}

// Table returns the machine, in the order of data.Stage. The weights add up to 1.
func Table() []Row {
	undo, yield := Edge{Fail, data.Recover}, Edge{Yield, data.Idle}
	return []Row{
		{data.Idle, 0, []Edge{{Next, data.FadeIn}, {Add, data.Preload}, {Remove, data.Exit}}},
		{data.FadeIn, 0.10, []Edge{{Next, data.Exit}, {Add, data.Preload}, undo, {Lift, data.FadeOut}, yield}},
		{data.Exit, 0.05, []Edge{{Next, data.Unload}, undo, yield}},
		{data.Unload, 0.05, []Edge{{Next, data.Preload}, {Remove, data.FadeOut}, {Done, data.Idle}, undo, yield}},
		{data.Preload, 0.55, []Edge{{Next, data.LoadMap}, undo, yield}},
		{data.LoadMap, 0.10, []Edge{{Next, data.Enter}, undo, yield}},
		{data.Enter, 0.15, []Edge{{Next, data.FadeOut}, {Done, data.Idle}, undo, yield}},
		{data.FadeOut, 0, []Edge{{Next, data.Idle}}},
		{data.Recover, 0, []Edge{{Next, data.FadeOut}, {Done, data.Idle}, yield}},
	}
}

// Drawn yields the edges that a diagram shows, each with the stage it starts from. It
// leaves out Yield, which leads to Idle from nearly every stage and would hide the rest.
func Drawn(yield func(data.Stage, Edge) bool) {
	for _, row := range Table() {
		for _, e := range row.Edges {
			if e.Move != Yield && !yield(row.Stage, e) {
				return
			}
		}
	}
}

// Mermaid draws the table as a state diagram.
func Mermaid() string {
	var b strings.Builder
	b.WriteString("stateDiagram-v2\n    [*] --> Idle\n")
	for from, e := range Drawn {
		fmt.Fprintf(&b, "    %v --> %v: %s\n", from, e.To, e.Move)
	}
	return b.String()
}
