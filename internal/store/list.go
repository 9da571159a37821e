package store

import (
	"context"
	"io/fs"
	"math"

	"github.com/segue/segue/internal/fspath"
)

// Glob returns the files of fsys that a clean path or pattern stands for, sorted,
// as a cache would find them. It is an error if there are none.
func Glob(fsys fs.FS, pattern string) ([]string, error) {
	f := newFiles(fsys, math.MaxInt64)
	if fspath.IsPattern(pattern) {
		return f.glob(context.Background(), pattern)
	}
	if _, err := f.stat(pattern); err != nil {
		return nil, err
	}
	return []string{pattern}, nil
}
