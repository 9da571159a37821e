package store

import (
	"context"
	"errors"
	"slices"

	"github.com/segue/segue/internal/fspath"
)

// probed is what is known of a file before it is decoded.
type probed struct {
	size   int64
	source []byte // only if the loader has Deps
	deps   []string
}

func probe(ctx context.Context, f *files, path string, l *Loader, r reader) (p probed, err error) {
	if l.Decode == nil {
		return p, errors.New("the loader registered for it has no Decode")
	}
	if p.size, err = f.stat(path); err != nil || l.Deps == nil {
		return p, err
	}
	if p.source, err = f.read(ctx, path, r); err != nil {
		return p, err
	}
	named, err := l.Deps(path, p.source)
	if err != nil {
		return p, resolveError{err}
	}
	p.deps = make([]string, len(named))
	for i, name := range named {
		if p.deps[i], err = fspath.Clean(name); err != nil {
			return p, resolveError{err}
		}
	}
	slices.Sort(p.deps)
	p.deps = slices.Compact(p.deps)
	return p, nil
}
