package transition

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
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
	// Run is a coroutine on unscaled time, like a hook, but only the assets that
	// it waits for can time out. Its error fails the request. After Enter the change has happened: the
	// ticket gets the error, and the new scene stays. A cancel then still unwinds
	// a step that waits, but is no failure.
	Run func(co *coro.Co, d *data.SceneChangeData) error
}

// stepList is the game's steps, in the order they were added.
type stepList []Step

func (l *stepList) add(s Step) error {
	var fault error
	switch {
	case s.Name == "":
		fault = errors.New("the name is empty")
	case slices.ContainsFunc(*l, func(other Step) bool { return other.Name == s.Name }):
		fault = errors.New("duplicate name")
	case s.Run == nil:
		fault = errors.New("the Run function is nil")
	case s.After < data.FadeIn || s.After > data.FadeOut:
		fault = fmt.Errorf("it cannot run after %v; choose a stage from FadeIn to FadeOut", s.After)
	case s.Weight < 0 || math.IsNaN(s.Weight) || s.Weight > math.MaxFloat32:
		fault = fmt.Errorf("the weight %v is negative or not finite", s.Weight)
	default:
		*l = append(*l, s)
		return nil
	}
	return fmt.Errorf("segue: step %q: %w", s.Name, fault)
}
