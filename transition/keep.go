package transition

import (
	"github.com/segue/segue/asset"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

// keep is the loading of Config.Keep. It starts in the first Update, by which
// time the game has registered its loaders.
type keep struct {
	load
	public         *asset.Scope
	patterns       []string
	report         func(error)
	loaded, failed bool
}

func newKeep(patterns []string, cache *asset.Cache, report func(error)) *keep {
	scope := cache.NewScope("Config.Keep")
	return &keep{load: load{scope: *seam.Of(scope)}, public: scope, patterns: patterns, report: report}
}

// update starts the load, and notes how it ends.
func (k *keep) update() {
	if k.over() {
		return
	}
	if !k.started() {
		k.start(k.request())
	}
	p, err := k.poll()
	if k.failed, k.loaded = err != nil, err == nil && p.Finished; k.failed {
		k.report(p.First)
	}
}

func (k *keep) request() store.Request {
	return store.Request{Patterns: [][]string{k.patterns}, Priority: store.Transition}
}

func (k *keep) over() bool { return k.loaded || k.failed }

// retry gives a new request a new try, since failures are not cached.
func (k *keep) retry() {
	if k.failed {
		k.batch, k.failed = nil, false
		k.update()
	}
}
