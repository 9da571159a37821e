package transition

import (
	"context"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

// assets is the cache, with its work on the game loop cut to the frame's budget.
type assets struct {
	public       *asset.Cache
	cache        *store.Cache // the inside of public
	frame        *frame
	environments *store.Loader
	steps        int    // in this frame
	refills      uint64 // of the budget, when the cache's frame began
}

func newAssets(public *asset.Cache, f *frame, r registry) *assets {
	return &assets{public: public, cache: *seam.Of(public), frame: f, environments: environmentLoader(r)}
}

func (a *assets) beginFrame() {
	a.steps = 0
	// The updates of one drawn frame share its uploads, as they share its budget.
	if n := a.frame.host.Refills(); n != a.refills {
		a.refills = n
		a.cache.Frame()
	}
}

// step takes one step of the cache's foreground work, if there is any and the
// frame has room for it. The first of a frame always fits.
func (a *assets) step() bool {
	if !a.frame.hasRoom(a.steps) || !a.cache.Step() {
		return false
	}
	a.steps++
	return true
}

// stepSpare disposes of something that a pre-cache left, if the budget allows.
func (a *assets) stepSpare() bool {
	a.steps++
	return a.frame.hasRoom(a.steps) && a.cache.StepBackground()
}

// drain disposes of unowned assets within the budget.
func (a *assets) drain() store.Totals {
	totals := a.cache.Totals()
	for !drained(totals) && a.step() {
		totals = a.cache.Totals()
	}
	return totals
}

func drained(t store.Totals) bool { return t.Settled && t.Orphans == 0 }

func environmentLoader(r registry) *store.Loader {
	return &store.Loader{
		Deps: func(_ string, content []byte) ([]string, error) {
			env, err := data.ParseEnvironment(content)
			return r.environmentNeeds(env), err
		},
		Decode: func(_ context.Context, _ string, content []byte) (any, error) {
			return data.ParseEnvironment(content)
		},
	}
}

// bindEnvironments makes the scenes' environment files load as
// data.Environment, whatever their extension.
func (a *assets) bindEnvironments(scenes []data.Scene) {
	for _, s := range scenes {
		if s.Environment != "" {
			path, _ := fspath.Clean(s.Environment) // the catalog has checked it
			a.cache.Bind(path, a.environments)
		}
	}
}
