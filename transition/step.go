package transition

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/corolink"
)

// Step is a game's own work in every Change and Reload, such as asking a server
// or waiting for a key.
type Step struct {
	Name string // unique; it shows in errors and in WaitingOn
	// After is the stage at whose end the step runs, from FadeIn to FadeOut.
	// Steps after the same stage run in the order they were added.
	After data.Stage
	// Weight is its share of the progress bar, where the built-in stages weigh 1
	// together. With 0 the bar stands still.
	Weight float64
	// Run is a coroutine on unscaled time, like a hook, but it never times out.
	// Its error fails the request. After Enter the change has happened: the
	// ticket gets the error, and the new scene stays. A cancel then still unwinds
	// a step that waits, but is no failure.
	Run func(co *coro.Co, d *data.SceneChangeData) error
}

// AddStep adds a step to the requests that start later. Call it on the game loop.
func (m *Manager) AddStep(s Step) error {
	var fault error
	switch {
	case s.Name == "":
		fault = errors.New("the name is empty")
	case slices.ContainsFunc(m.steps, func(other Step) bool { return other.Name == s.Name }):
		fault = errors.New("duplicate name")
	case s.Run == nil:
		fault = errors.New("the Run function is nil")
	case s.After < data.FadeIn || s.After > data.FadeOut:
		fault = fmt.Errorf("it cannot run after %v; choose a stage from FadeIn to FadeOut", s.After)
	case s.Weight < 0 || math.IsNaN(s.Weight) || s.Weight > math.MaxFloat32:
		fault = fmt.Errorf("the weight %v is negative or not finite", s.Weight)
	default:
		m.steps = append(m.steps, s)
		return nil
	}
	return fmt.Errorf("segue: step %q: %w", s.Name, fault)
}

func (r *run) stepsAfter(stage data.Stage) (ops []op) {
	for i, s := range r.steps {
		if s.After == stage && (stage != data.FadeOut || r.committed) {
			ops = append(ops, r.gameStep(s, stepPart(i)))
		}
	}
	return ops
}

func (r *run) gameStep(s Step, part int) op {
	return func() (bool, error) {
		if r.call == nil {
			r.progress.set(int(s.After), 1)
			r.start(s.Name, corolink.Step, func(co *coro.Co) error { return s.Run(co, r.data) })
		}
		done, err := r.resume()
		if err != nil {
			if err = blameCall(r.scene, fmt.Sprintf("step %q", s.Name), err); !r.committed {
				return false, err
			}
			r.report(err)
		}
		if !done && r.committed && r.m.queue.stopped(r.req) != nil {
			r.stopCall() // too late to fail, but not too late to stop waiting
			done = true
		}
		if done {
			r.progress.set(part, 1)
		}
		return done, nil
	}
}
