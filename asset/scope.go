package asset

import (
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

type scopePort = seam.Port[*store.Scope]

// Scope owns the assets that it has loaded, and their dependencies, until it is
// released. It comes from [Cache.NewScope] and is safe from any goroutine.
type Scope struct{ scopePort }

func wrapScope(inner *store.Scope) *Scope {
	s := new(Scope)
	*seam.Of(s) = inner
	return s
}

func (s *Scope) store() *store.Scope { return *seam.Of(s) }

// Load starts loading paths or glob patterns into the scope, and returns at
// once. Loading a path that failed before tries it again.
func (s *Scope) Load(paths ...string) *Batch {
	b := new(Batch)
	*seam.Of(b) = s.store().Load(store.Request{Patterns: [][]string{slices.Clone(paths)}})
	return b
}

// Paths lists the scope's loaded assets, dependencies included, sorted. Use it
// to learn what a pattern matched.
func (s *Scope) Paths() []string { return s.store().Paths() }

// Release gives up the scope's assets and ends its unfinished batches. Assets
// with no other owner are disposed in later updates. The scope cannot be used
// again, but may be released twice.
func (s *Scope) Release() { s.store().Release() }

// Get returns the value of a loaded asset that s holds. It is safe from any
// goroutine, and allocates nothing when it finds a normalised path.
func Get[T any](s *Scope, path string) (T, error) {
	value, err := s.store().Get(path)
	typed, ok := value.(T)
	if err == nil && !ok && (value != nil || reflect.TypeFor[T]().Kind() != reflect.Interface) {
		err = &fs.PathError{Op: "get", Path: path,
			Err: fmt.Errorf("the asset has type %T, not %v; is its loader registered?", value, reflect.TypeFor[T]())}
	}
	return typed, err
}

// Batch is one call of [Scope.Load]. A coroutine can await it. It is safe from
// any goroutine.
type Batch struct{ batchPort }

type batchPort = seam.Port[*store.Batch]

func (b *Batch) state() store.Progress { return (*seam.Of(b)).Progress() }

// Finished reports whether every asset has loaded or failed. Those that loaded
// stay in the scope even if others failed.
func (b *Batch) Finished() bool { return b.state().Finished }

// Err returns the failures of a finished batch, joined; before that, nil.
func (b *Batch) Err() error { return b.state().Err }

// Progress goes from 0 to 1 by file size, and never falls. It stays at 0 until
// all dependencies are known.
func (b *Batch) Progress() float64 { return b.state().Fraction }
