package tiled

import (
	"context"
	"fmt"
	"image"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/segue/segue/internal/textfile"
)

// pattern places the maps in a world's folder by two numbers in their names.
type pattern struct {
	node               *textfile.Node
	field              string
	regexp             *regexp.Regexp
	step, offset, size image.Point
}

// patterns places the maps that the world's patterns find.
func (r *worldReader) patterns(ctx context.Context, nodes []*textfile.Node) error {
	if len(nodes) == 0 {
		return nil
	}
	if len(nodes) > maxPatterns {
		return fmt.Errorf("the world is past the limit of %d patterns", maxPatterns)
	}
	entries, err := r.files.ReadDir(r.dir)
	if err != nil {
		return fmt.Errorf(`the world has patterns, but its folder cannot be listed; name each file under "maps": %w`, err)
	}
	for i, n := range nodes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if p, ok := r.pattern(n, fmt.Sprintf("patterns[%d]", i)); ok {
			r.placeMatches(p, entries)
		}
	}
	return nil
}

func (r *worldReader) pattern(n *textfile.Node, field string) (pattern, bool) {
	p := pattern{node: r.text(n, field, "regexp"), field: field + ".regexp"}
	if p.node == nil {
		return p, false
	}
	p.step = image.Pt(r.pixels(n, field, "multiplierX", 1), r.pixels(n, field, "multiplierY", 1))
	p.offset = image.Pt(r.pixels(n, field, "offsetX", 0), r.pixels(n, field, "offsetY", 0))
	p.size = image.Pt(r.length(n, field, "mapWidth", sizeOfStep(p.step.X)), r.length(n, field, "mapHeight", sizeOfStep(p.step.Y)))
	var err error
	switch p.regexp, err = regexp.Compile(p.node.Text); {
	case err != nil:
		r.Fail(p.node, p.field, "%.200v", err)
	case p.regexp.NumSubexp() != 2:
		r.Fail(p.node, p.field, "it must capture two numbers, x and y, but has %d groups", p.regexp.NumSubexp())
	case p.step.X == 0 || p.step.Y == 0:
		r.Fail(n, field, "multiplierX and multiplierY cannot be 0")
	default:
		return p, true
	}
	return p, false
}

// sizeOfStep returns the size of a pattern's maps if it states none. With a
// step of 1 the names hold pixels, which says nothing of the size.
func sizeOfStep(step int) int {
	if step = max(step, -step); step > 1 {
		return step
	}
	return 0
}

func (r *worldReader) placeMatches(p pattern, entries []fs.DirEntry) {
	found := false
	for _, e := range entries {
		name := e.Name()
		match := p.regexp.FindStringSubmatch(name)
		if match == nil || e.IsDir() || !looksLikeMap(name, match[0]) {
			continue
		}
		found = true
		file := path.Join(r.dir, name)
		if r.placed[file] {
			continue
		}
		x, okX := coordinate(match[1], p.step.X, p.offset.X)
		y, okY := coordinate(match[2], p.step.Y, p.offset.Y)
		if !okX || !okY {
			r.Fail(p.node, p.field, "in %s it captures %s and %s, which must be whole numbers that place the map within %d pixels of 0",
				textfile.Quote(name), textfile.Quote(match[1]), textfile.Quote(match[2]), maxWorldPixel)
			return
		}
		r.place(file, image.Pt(x, y), p.size)
	}
	if !found {
		r.warnf(p.node, "the pattern %s matches no map in the world's folder", textfile.Quote(p.node.Text))
	}
}

// looksLikeMap leaves out hidden files, and the backups and pictures whose names
// merely start as a map's does.
func looksLikeMap(name, matched string) bool {
	ext := path.Ext(name)
	return !strings.HasPrefix(name, ".") &&
		(slices.Contains([]string{".tmx", ".tmj", ".json", ".xml"}, strings.ToLower(ext)) ||
			strings.HasSuffix(name, matched) && strings.HasSuffix(matched, ext))
}

func coordinate(captured string, step, offset int) (int, bool) {
	n, err := strconv.ParseInt(captured, 10, 32)
	pixel := float64(n)*float64(step) + float64(offset)
	return int(pixel), err == nil && math.Abs(pixel) < maxWorldPixel
}
