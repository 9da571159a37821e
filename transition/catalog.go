package transition

import (
	"sync"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/suggest"
)

// catalog guards the declared scenes. It is safe from any goroutine, and the
// scenes that it hands out never change.
type catalog struct {
	mu    sync.RWMutex
	graph *graph
}

func (c *catalog) find(name string) (*data.Scene, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if s := c.graph.find(name); s != nil {
		return s, nil
	}
	return nil, c.graph.unknown(name, suggest.Hint)
}

// scene returns a copy of a scene, or the zero Scene.
func (c *catalog) scene(name string) data.Scene {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if s := c.graph.find(name); s != nil {
		return *s
	}
	return data.Scene{}
}

// known checks a reference within a declaration that has the given faults so far.
func (c *catalog) known(name string, f *faults) error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.graph.known(name, f)
}

func (c *catalog) all() []data.Scene {
	c.mu.RLock()
	defer c.mu.RUnlock()
	scenes := make([]data.Scene, len(c.graph.scenes))
	for i, s := range c.graph.scenes {
		scenes[i] = *s
	}
	return scenes
}

// withClosure returns a known scene and all that enter with it, in their order.
func (c *catalog) withClosure(name string) []*data.Scene {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return scenegraph.WithClosure(name, c.graph.find)
}

func (c *catalog) fade(from, to string) data.Fade {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.graph.routes.fade(from, to)
}

func (c *catalog) define(scenes []data.Scene) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.graph.define(scenes)
}
