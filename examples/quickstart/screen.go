package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/transition"
)

// screen is the loading screen: a progress bar, on one line for each stage.
type screen struct {
	out      io.Writer
	terminal bool // the line can be drawn again as it moves

	line string
	kept []string
}

// showLoading draws every transition until stop is called.
func showLoading(m *transition.Manager, out io.Writer, terminal bool) (stop func()) {
	s, bus := &screen{out: out, terminal: terminal}, m.Events()
	cancels := []func(){
		events.Subscribe(bus, func(e events.Started) {
			s.kept = nil
			fmt.Fprintf(out, "%s -> %s\n", cmp.Or(e.Data.From.Name, "(start)"), e.Scene)
		}),
		events.Subscribe(bus, func(e events.StageEntered) { s.endLine(); s.draw(e.Data) }),
		events.Subscribe(bus, func(e events.Progressed) { s.draw(e.Data) }),
		events.Subscribe(bus, func(events.SceneUnloaded) {
			for _, info := range m.Assets().Resident() {
				s.kept = append(s.kept, info.Path)
			}
		}),
		events.Subscribe(bus, s.finished),
	}
	return func() {
		for _, cancel := range cancels {
			cancel()
		}
	}
}

func (s *screen) draw(d *data.SceneChangeData) {
	const width = 20
	filled := int(d.Progress*width + 0.5)
	s.line = fmt.Sprintf("  [%s%s] %3.0f%%  %v", strings.Repeat("#", filled), strings.Repeat(".", width-filled), 100*d.Progress, d.Stage)
	switch d.Stage {
	case data.Unload:
		s.line += fmt.Sprintf(" %d/%d", d.Unloads.Done, d.Unloads.Total)
	case data.Preload:
		s.line += fmt.Sprintf(" %d/%d", d.Preloads.Done, d.Preloads.Total)
	}
	if s.terminal {
		fmt.Fprint(s.out, "\r", s.line)
	}
}

func (s *screen) endLine() {
	if s.terminal && s.line != "" {
		fmt.Fprintln(s.out)
	} else if s.line != "" {
		fmt.Fprintln(s.out, s.line)
	}
	s.line = ""
}

func (s *screen) finished(e events.Finished) {
	s.endLine()
	if e.Err != nil {
		fmt.Fprintf(s.out, "  failed: %v\n  recovered: back in the %s\n", e.Err, e.Scene)
	} else if len(s.kept) > 0 {
		fmt.Fprintf(s.out, "  kept, not loaded again: %s\n", strings.Join(s.kept, " "))
	}
	fmt.Fprintln(s.out)
}
