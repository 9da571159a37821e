package transition

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/suggest"
)

// memory is a layout that a change replaced.
type memory struct {
	layout scenegraph.Layout
	leftBy sceneEvent // the event that led away, if one did
}

// history is what Back can return to, oldest first. It is replaced and never changed.
type history []memory

// newest returns the last few memories.
func (h history) newest(limit int) history { return slices.Clone(h[max(0, len(h)-limit):]) }

// current returns the layout with its scenes as they are declared now.
func (m memory) current(c *catalog) (scenegraph.Layout, error) {
	layout := slices.Clone(m.layout)
	for i, e := range m.layout {
		if layout[i].Scene = c.findSaved(e.Scene.Name); layout[i].Scene == nil {
			return nil, c.unknown(e.Scene.Name, suggest.Hint)
		}
	}
	return layout, nil
}

// declaredIn returns the history without the memories that name a scene which is gone.
func (h history) declaredIn(c *catalog) history {
	return slices.DeleteFunc(slices.Clone(h), func(m memory) bool {
		return slices.ContainsFunc(m.layout, func(e scenegraph.Entry) bool { return c.findSaved(e.Scene.Name) == nil })
	})
}

// past holds the history. Other goroutines may read it.
type past struct {
	limit   int // Config.History
	history atomic.Pointer[history]
}

func (p *past) get() history {
	if h := p.history.Load(); h != nil {
		return *h
	}
	return nil
}

func (p *past) set(h history) { p.history.Store(&h) }

// check returns why Back has nowhere to go, or nil.
func (p *past) check() error {
	switch {
	case p.limit == 0:
		return fmt.Errorf("%w: Config.History is 0", ErrNoHistory)
	case len(p.get()) == 0:
		return ErrNoHistory
	}
	return nil
}
