package pack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/segue/segue/asset/pack/internal/index"
	"github.com/segue/segue/internal/fspath"
)

// source is a file to pack.
type source struct {
	path     string
	size     int64
	verbatim bool
}

// sources is what a walk of the source found.
type sources struct {
	files              []source
	bytes              int64
	skipped, unmatched []string
}

type walker struct {
	sources
	src               fs.FS
	output            fs.FileInfo // nil if the pack's folder does not exist yet
	verbatim, exclude patterns
}

func listSources(ctx context.Context, src fs.FS, dir string, opts WriteOptions) (*sources, error) {
	root, err := fs.Stat(src, ".")
	if err != nil {
		return nil, fmt.Errorf("read the source: %w", err)
	}
	w := walker{src: src}
	w.output, _ = os.Stat(dir) // making the folder reports what is wrong with it
	if os.SameFile(root, w.output) {
		return nil, errors.New("the pack needs a folder other than its source")
	}
	stored := filepath.Join(dir, index.Folder)
	if info, err := os.Stat(stored); err == nil && os.SameFile(root, info) {
		return nil, fmt.Errorf("the pack would store its files in %s, which is the source; choose another folder", stored)
	}
	if _, err := fs.Stat(src, IndexName); err == nil {
		return nil, fmt.Errorf("the source is itself a pack: it has %s", IndexName)
	}
	if w.verbatim, err = newPatterns(opts.Verbatim); err != nil {
		return nil, err
	}
	if w.exclude, err = newPatterns(opts.Exclude); err != nil {
		return nil, err
	}
	if err := w.walk(ctx, ".", []fs.FileInfo{root}, false); err != nil {
		return nil, err
	}
	if len(w.files) == 0 {
		return nil, errors.New("the source has no file to pack")
	}
	slices.Sort(w.skipped)
	w.unmatched = append(w.verbatim.unmatched(), w.exclude.unmatched()...)
	return &w.sources, nil
}

// walk follows symbolic links, as a game that reads the source does. above is
// dir and the folders that lead to it.
func (w *walker) walk(ctx context.Context, dir string, above []fs.FileInfo, verbatim bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := fs.ReadDir(w.src, dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if w.exclude.match(name) || strings.HasPrefix(e.Name(), ".") {
			w.skipped = append(w.skipped, name)
			continue
		}
		if err := index.CheckPath(name); err != nil {
			return fmt.Errorf("%q: %w; rename or exclude it", name, err)
		}
		info, err := fs.Stat(w.src, name)
		if err != nil {
			return err
		}
		verbatim := w.verbatim.match(name) || verbatim
		switch same := func(other fs.FileInfo) bool { return os.SameFile(info, other) }; {
		case same(w.output), info.IsDir() && slices.ContainsFunc(above, same):
			w.skipped = append(w.skipped, name)
		case info.IsDir():
			if err := w.walk(ctx, name, append(above, info), verbatim); err != nil {
				return err
			}
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file; exclude it", name)
		default:
			w.files, w.bytes = append(w.files, source{name, info.Size(), verbatim}), w.bytes+info.Size()
		}
	}
	return nil
}

// patterns remember whether they have matched.
type patterns []pattern

type pattern struct {
	typed, clean string
	matched      bool
}

func newPatterns(list []string) (patterns, error) {
	ps := make(patterns, len(list))
	for i, typed := range list {
		clean, err := fspath.Clean(typed)
		if err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", typed, errors.Unwrap(err))
		}
		if _, err := path.Match(clean, ""); err != nil {
			return nil, fmt.Errorf("the pattern %q: %w", typed, err)
		}
		ps[i] = pattern{typed: typed, clean: clean}
	}
	return ps, nil
}

func (ps patterns) match(name string) (matched bool) {
	for i, p := range ps {
		if fspath.Match(p.clean, name) || fspath.MatchElement(p.clean, path.Base(name)) {
			ps[i].matched, matched = true, true
		}
	}
	return matched
}

func (ps patterns) unmatched() (typed []string) {
	for _, p := range ps {
		if !p.matched {
			typed = append(typed, p.typed)
		}
	}
	return typed
}
