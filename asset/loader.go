package asset

import (
	"context"

	"github.com/segue/segue/internal/store"
)

// File is what a loader is given. Decode may keep Data; Deps must not change it.
type File struct {
	Path string // normalised, from the root of the file system
	Data []byte
}

// Loader turns a type of file into values. Only Decode is required. Deps and
// Decode run on workers, many at once. The others run on the game loop, where
// each call should be short.
type Loader struct {
	// Deps names the files that this one needs, from the root of the file
	// system. They are paths, never patterns. It runs while a scene is being
	// resolved, so it should cost much less than Decode.
	Deps func(f File) ([]string, error)

	// Decode does the heavy work, once the dependencies are ready. Its context
	// is cancelled when nobody wants the asset any more, and when it returns.
	Decode func(ctx context.Context, f File) (any, error)

	// Finish makes the value from what was decoded: a texture upload, say.
	// [Get] finds the dependencies, direct or not, in deps, which cannot load
	// or release. If Finish fails it must clean up after itself. Without it,
	// what was decoded is the value.
	Finish func(decoded any, deps *Scope) (any, error)

	// Discard frees what was decoded but will never reach Finish. With neither
	// Discard nor Finish, Dispose gets it. If Decode returns only after the
	// cache has closed, this call is made on the worker.
	Discard func(decoded any)

	// Dispose frees a value whose owners have gone.
	Dispose func(value any)

	// Size returns a value's bytes in memory. The default is the file's size.
	Size func(value any) int64
}

func (l Loader) internal() *store.Loader {
	inner := &store.Loader{Discard: l.Discard, Dispose: l.Dispose, Size: l.Size}
	if l.Deps != nil {
		inner.Deps = func(path string, content []byte) ([]string, error) { return l.Deps(File{path, content}) }
	}
	if l.Decode != nil {
		inner.Decode = func(ctx context.Context, path string, content []byte) (any, error) {
			return l.Decode(ctx, File{path, content})
		}
	}
	if l.Finish != nil {
		inner.Finish = func(decoded any, deps *store.Scope) (any, error) { return l.Finish(decoded, wrapScope(deps)) }
	}
	return inner
}
