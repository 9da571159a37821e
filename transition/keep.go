package transition

import (
	"github.com/segue/segue/asset"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

// keep is the loading of Config.Keep. It starts in the first Update, by which
// time the game has registered its loaders.
type keep struct {
	scope  *asset.Scope
	batch  *store.Batch
	loaded bool
	failed bool
}

// Kept returns the scope that holds [Config.Keep], for asset.Get. What else is
// loaded into it also stays until Close. It is safe from any goroutine.
func (m *Manager) Kept() *asset.Scope { return m.keep.scope }

// updateKeep starts the load, and notes how it ends.
func (m *Manager) updateKeep() {
	k := &m.keep
	if k.loaded || k.failed {
		return
	}
	if k.batch == nil {
		k.batch = (*seam.Of(k.scope)).Load(store.Request{Patterns: [][]string{m.cfg.Keep}})
	}
	switch p := k.batch.Progress(); {
	case p.First != nil:
		k.failed = true
		m.cfg.Logger.Error("segue: Config.Keep failed to load", "err", p.First)
	case p.Finished:
		k.loaded = true
	}
}

// retryKeep gives a new request a new try, since failures are not cached.
func (m *Manager) retryKeep() {
	if m.keep.failed {
		m.keep.batch, m.keep.failed = nil, false
		m.updateKeep()
	}
}
