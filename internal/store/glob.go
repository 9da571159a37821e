package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/segue/segue/internal/fspath"
)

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
	elements := strings.Split(pattern, "/")
	fixed := slices.IndexFunc(elements, fspath.IsPattern)
	root := path.Join(".", path.Join(elements[:fixed]...))
	g := globber{files: f, pattern: pattern, rest: elements[fixed:]}
	switch err := g.walk(ctx, root, 0); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no file matches: directory %s: %w", root, g.explainMiss(root, err))
	case err != nil:
		return nil, err
	case len(g.matches) == 0:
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
func (g *globber) walk(ctx context.Context, dir string, depth int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	entries, err := fs.ReadDir(g.fsys, dir)
	if err != nil {
		return err
	}
	g.remember(dir, entries, nil)
	deep := slices.Contains(g.rest[:min(depth+1, len(g.rest))], "**")
	for _, e := range entries {
		if !deep && !fspath.MatchElement(g.rest[depth], e.Name()) {
			continue
		}
		name, isDir := path.Join(dir, e.Name()), e.IsDir()
		if e.Type()&fs.ModeSymlink != 0 {
			info, err := fs.Stat(g.fsys, name)
			if isDir = err == nil && info.IsDir(); isDir && deep {
				continue // a link could lead "**" round in circles
			}
		}
		switch {
		case !isDir:
			if !deep && depth == len(g.rest)-1 || deep && fspath.Match(g.pattern, name) {
				g.matches = append(g.matches, name)
			}
		case deep && !strings.HasPrefix(e.Name(), "."), !deep && depth+1 < len(g.rest):
			if err := g.walk(ctx, name, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
