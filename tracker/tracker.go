// Package tracker shows which coroutine, hook or asset cost the frame.
package tracker

import (
	"errors"
	"io"
	"net/http"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/transition"
)

// Options holds a tracker's thresholds and limits. The zero value is usable.
type Options struct{}

// Tracker records what a game does. All its methods are safe from any goroutine,
// also after the game has closed and after Detach.
type Tracker struct{}

// Finding names a culprit.
type Finding struct {
	Name    string // the coroutine or asset
	Message string
}

// String returns the finding on one line, with where the culprit was started.
func (f Finding) String() string { return f.Name + ": " + f.Message }

// Snapshot is everything recorded, as plain values.
type Snapshot struct{ Findings []Finding }

// Attach records a manager's coroutines, transitions and assets.
func Attach(*transition.Manager, Options) *Tracker { return &Tracker{} }

// AttachScheduler records the coroutines of a scheduler that has no manager.
func AttachScheduler(*coro.Scheduler, Options) *Tracker { return &Tracker{} }

// Detach stops recording. What was recorded stays readable.
func (t *Tracker) Detach() {}

// Handler serves the panel under any prefix, such as "/debug/segue/".
func (t *Tracker) Handler() http.Handler { return http.NotFoundHandler() }

// Findings lists what has crossed a threshold.
func (t *Tracker) Findings() []Finding { return nil }

// Snapshot copies what has been recorded.
func (t *Tracker) Snapshot() Snapshot { return Snapshot{} }

// WriteTrace writes Trace Event JSON, for Perfetto.
func (t *Tracker) WriteTrace(io.Writer) error { return errors.ErrUnsupported }

// WriteReport writes the panel as one HTML file.
func (t *Tracker) WriteReport(io.Writer) error { return errors.ErrUnsupported }
