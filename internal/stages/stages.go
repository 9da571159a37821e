// Package stages turns the manager's named sequences of stages into the edges of
// its state machine, and draws them.
package stages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/segue/segue/data"
)

// Sequence is the stages that one kind of request passes through.
type Sequence struct {
	Name   string
	Stages []data.Stage
}

// Table describes a machine.
type Table struct {
	Sequences []Sequence // the first is that of a change
	Weights   []float64  // each stage's share of the progress bar
}

// The events that lead off a sequence.
const (
	Fail  = "fail"  // an error, a panic, a timeout or a cancel
	Lift  = "lift"  // the same, while the old scenes are untouched
	Yield = "yield" // a replacing request, or Close, takes over
)

// Edge is a move of the machine.
type Edge struct {
	From  data.Stage
	Event string
	To    data.Stage
}

// Edges returns the moves along each sequence, under its name, and the ways out.
func Edges(sequences []Sequence) (all []Edge) {
	for _, s := range sequences {
		from, afterRecover := data.Idle, data.Idle
		for _, stage := range s.Stages {
			all = append(all, Edge{from, s.Name, stage})
			if from = stage; stage == data.FadeOut {
				afterRecover = stage
			} else {
				all = append(all, Edge{stage, Fail, data.Recover}, Edge{stage, Yield, data.Idle})
			}
		}
		all = append(all, Edge{from, s.Name, data.Idle}, Edge{data.Recover, s.Name, afterRecover})
	}
	return append(all, Edge{data.FadeIn, Lift, data.FadeOut}, Edge{data.Recover, Yield, data.Idle})
}

// Drawn returns the edges that a diagram shows, each once and with its label as
// its Event. The way of a change is "next", an early end is "done", and a short
// cut has the last word of its sequence's name. Yield is left out: it leads to
// Idle from nearly every stage, and would hide the rest.
func (t Table) Drawn() (drawn []Edge) {
	for _, e := range Edges(t.Sequences) {
		switch {
		case e.Event == Yield, e.Event != Lift && slices.ContainsFunc(drawn, func(d Edge) bool { return d.From == e.From && d.To == e.To }):
			continue
		case e.Event == t.Sequences[0].Name:
			e.Event = "next"
		case e.To == data.Idle:
			e.Event = "done"
		}
		e.Event = e.Event[strings.LastIndex(e.Event, " ")+1:]
		drawn = append(drawn, e)
	}
	labels := []string{"next", "add", "remove", "done", Fail, Lift}
	slices.SortStableFunc(drawn, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), slices.Index(labels, a.Event)-slices.Index(labels, b.Event))
	})
	return drawn
}

// Mermaid draws the table as a state diagram.
func (t Table) Mermaid() string {
	var b strings.Builder
	b.WriteString("stateDiagram-v2\n    [*] --> Idle\n")
	for _, e := range t.Drawn() {
		fmt.Fprintf(&b, "    %v --> %v: %s\n", e.From, e.To, e.Event)
	}
	return b.String()
}
