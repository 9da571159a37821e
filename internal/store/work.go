package store

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"slices"
	"time"

	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/panics"
)

// probed is what is known of a file before it is decoded.
type probed struct {
	size   int64
	source []byte // only if the loader has Deps
	deps   []string
}

func (f *files) probe(path string, l *Loader) (p probed, err error) {
	if l.Decode == nil {
		return p, errors.New("the loader registered for it has no Decode")
	}
	if p.size, err = f.stat(path); err != nil || l.Deps == nil {
		return p, err
	}
	if p.source, err = f.read(path); err != nil {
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

// resolveError is a fault in what a file names, not in opening it.
type resolveError struct{ error }

func (e resolveError) Unwrap() error { return e.error }

func probeError(path, via string, err error) error {
	op := "open"
	if errors.As(err, new(resolveError)) {
		op = "resolve"
	}
	return neededBy(&fs.PathError{Op: op, Path: path, Err: err}, via)
}

func (c *Cache) probeJob(e *entry) *job {
	j := &job{path: e.path, phase: Probe, asked: time.Now()}
	j.fail = func(err error) { c.fail(e, probeError(e.path, e.via, err)) }
	j.run = func(context.Context) (func(), error) {
		p, err := c.files.probe(e.path, e.loader)
		if err != nil {
			return nil, err
		}
		return func() {
			if !j.over {
				e.job, e.fileSize, e.source, e.named = nil, p.size, p.source, p.deps
				c.set(e, linking, p.size)
				c.links.push(e)
			}
		}, nil
	}
	return j
}

func (c *Cache) globJob(b *Batch, pattern string) *job {
	j := &job{path: pattern, phase: Probe, asked: time.Now()}
	j.fail = func(err error) { b.globbed(pattern, nil, &fs.PathError{Op: "glob", Path: pattern, Err: err}) }
	j.run = func(ctx context.Context) (func(), error) {
		matches, err := c.files.glob(ctx, pattern)
		if err != nil {
			return nil, err
		}
		return func() {
			if !j.over {
				b.globbed(pattern, matches, nil)
			}
		}, nil
	}
	return j
}

func (c *Cache) decodeJob(e *entry) *job {
	source := e.source
	e.source = nil
	j := &job{path: e.path, phase: Decode, asked: time.Now()}
	j.fail = func(err error) { c.fail(e, e.blame("decode", err)) }
	j.run = func(ctx context.Context) (_ func(), err error) {
		if source == nil {
			if source, err = c.files.read(e.path); err != nil {
				return nil, err
			}
		}
		value, err := e.loader.Decode(ctx, e.path, source)
		if err != nil {
			return nil, err
		}
		weight := max(int64(len(source)), decodedSize(value))
		return func() { c.deliver(e, j, value, weight) }, nil
	}
	return j
}

// decodedSize guesses the memory behind a decoded value. A loader's Size is no
// help: it takes the finished one.
func decodedSize(value any) int64 {
	switch v := value.(type) {
	case image.Image:
		size := v.Bounds().Size()
		return 4 * int64(size.X) * int64(size.Y)
	case []byte:
		return int64(len(v))
	}
	return 0
}

// deliver hands a decoded value to the game loop.
func (c *Cache) deliver(e *entry, j *job, value any, weight int64) {
	switch {
	case !j.over:
		e.state, e.job, e.value = decoded, nil, value
		if e.loader.Size != nil { // lets a prefetch that will not fit stop short of Finish
			c.set(e, decoded, max(e.bytes, decodedSize(value)))
		}
		e.backlog, e.queued = weight, max(j.priority, background)
		c.jobs.backlog[e.queued] += weight
		c.decoded[e.queued].push(e)
	case c.closed: // there is no game loop any more, and nobody to tell of a panic
		c.unlocked(func() { _ = panics.Run(func() { e.loader.drop(value) }) })
	default:
		e.value = value
		c.discards.push(e)
	}
}
