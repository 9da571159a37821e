package store

import (
	"context"
	"path"
	"strings"
)

// Loader mirrors asset.Loader.
type Loader struct {
	Deps    func(path string, content []byte) ([]string, error)
	Decode  func(ctx context.Context, path string, content []byte) (any, error)
	Finish  func(decoded any, deps *Scope) (any, error)
	Discard func(decoded any)
	Dispose func(value any)
	Size    func(value any) int64
}

// drop lets go of a decoded value that will never be finished.
func (l *Loader) drop(decoded any) {
	switch {
	case l.Discard != nil:
		l.Discard(decoded)
	case l.Finish == nil && l.Dispose != nil:
		l.Dispose(decoded) // with no Finish, what was decoded is the value
	}
}

// loaders chooses the loader for a path.
type loaders struct {
	byPath      map[string]*Loader
	byExtension map[string]*Loader // lower case, with the dot
	bytes       *Loader
}

func newLoaders() loaders {
	return loaders{
		byPath:      map[string]*Loader{},
		byExtension: map[string]*Loader{},
		bytes: &Loader{Decode: func(_ context.Context, _ string, content []byte) (any, error) {
			return content, nil
		}},
	}
}

func (l *loaders) find(name string) *Loader {
	if loader, ok := l.byPath[name]; ok {
		return loader
	}
	base := strings.ToLower(path.Base(name))
	for i := range len(base) { // the longest extension first
		if base[i] == '.' {
			if loader, ok := l.byExtension[base[i:]]; ok {
				return loader
			}
		}
	}
	return l.bytes
}

// Register sets the loader of files with these extensions.
func (c *Cache) Register(l *Loader, extensions ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, ext := range extensions {
		c.loaders.byExtension["."+strings.ToLower(strings.TrimLeft(ext, "*."))] = l
	}
}

// Bind sets the loader of one clean path, whatever its extension.
func (c *Cache) Bind(path string, l *Loader) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loaders.byPath[path] = l
}
