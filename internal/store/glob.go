package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/segue/segue/internal/fspath"
)

// maxLinks bounds the linked directories in one path under "**", for the file
// systems in which a loop cannot be recognised.
const maxLinks = 8

// glob returns the files that match a clean pattern, sorted. A file that has
// the pattern for its very name is the only match.
func (f *files) glob(ctx context.Context, pattern string) ([]string, error) {
	if f.fsys == nil {
		return nil, errNoFS
	}
	if info, err := fs.Stat(f.fsys, pattern); err == nil && !info.IsDir() {
		return []string{pattern}, nil
	}
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	root, rest := splitPattern(pattern)
	g := globber{files: f, pattern: pattern, rest: rest}
	switch err := g.walk(ctx, directoryAt(root), 0); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no file matches: directory %s: %w", root, explainMiss(f.listings, root, err))
	case err != nil:
		return nil, err
	case len(g.matches) == 0:
		if stored := f.listings.lookalike(pattern); stored != "" && stored != pattern && f.listings.otherCase(pattern) == "" {
			return nil, fmt.Errorf("no file matches: %w (%s)", fs.ErrNotExist, explainAccents(stored))
		}
		return nil, fmt.Errorf("no file matches: %w", fs.ErrNotExist)
	}
	slices.Sort(g.matches)
	return g.matches, nil
}

type globber struct {
	*files
	pattern string
	rest    []string // its elements from the first wild one on
	matches []string
}

// walk visits a directory that lies depth elements below the fixed ones.
func (g *globber) walk(ctx context.Context, dir *directory, depth int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := readDir(g.fsys, dir.path)
	if err != nil {
		return err
	}
	g.listings.put(dir.path, entries)
	deep := slices.Contains(g.rest[:min(depth+1, len(g.rest))], "**")
	for _, e := range entries {
		if !deep && !fspath.MatchElement(g.rest[depth], e.Name()) {
			continue
		}
		name, isDir, isLink := path.Join(dir.path, e.Name()), e.IsDir(), e.Type()&fs.ModeSymlink != 0
		if isLink {
			info, err := fs.Stat(g.fsys, name)
			if errors.Is(err, syscall.ELOOP) {
				continue
			}
			isDir = err == nil && info.IsDir()
		}
		switch {
		case !isDir:
			if !deep && depth == len(g.rest)-1 || deep && fspath.Match(g.pattern, name) {
				g.matches = append(g.matches, name)
			}
		case deep && !strings.HasPrefix(e.Name(), "."), !deep && depth+1 < len(g.rest):
			sub := dir.enter(g.fsys, e.Name(), isLink)
			if deep && sub.closesLoop(g.fsys) {
				continue
			} else if deep && sub.links > maxLinks {
				return fmt.Errorf("%s lies behind more than %d linked directories; do they form a loop?", name, maxLinks)
			}
			if err := g.walk(ctx, sub, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// directory is a place in a walk, with the way that led to it.
type directory struct {
	parent *directory
	path   string
	target string // path with the links replaced by what they say
	links  int
	info   fs.FileInfo // nil until it is needed
}

func directoryAt(name string) *directory {
	d := &directory{path: name, target: name}
	if name != "." {
		d.parent = directoryAt(path.Dir(name))
	}
	return d
}

func (d *directory) enter(fsys fs.FS, name string, isLink bool) *directory {
	sub := &directory{parent: d, path: path.Join(d.path, name), target: path.Join(d.target, name), links: d.links}
	if isLink {
		sub.links++
		if to, err := fs.ReadLink(fsys, sub.path); err == nil {
			sub.target = path.Join(d.target, to)
		}
	}
	return sub
}

// closesLoop reports whether links have led back to a directory on the way.
func (d *directory) closesLoop(fsys fs.FS) bool {
	for above := d.parent; above != nil && d.links > 0; above = above.parent {
		a, b := above.stat(fsys), d.stat(fsys)
		if onDisk := os.SameFile(b, b); onDisk && os.SameFile(a, b) || !onDisk && above.target == d.target {
			return true
		}
	}
	return false
}

func (d *directory) stat(fsys fs.FS) fs.FileInfo {
	if d.info == nil {
		d.info, _ = fs.Stat(fsys, d.path) // the walk reports what cannot be listed
	}
	return d.info
}
