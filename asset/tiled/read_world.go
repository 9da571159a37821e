package tiled

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"path"
	"strings"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled/internal/document"
	"github.com/segue/segue/internal/textfile"
)

// Limits on a world. docs/streaming.md states them.
const (
	maxWorldBytes = 64 << 20
	maxWorldNodes = 4_000_000 // keys and values
	maxPatterns   = 256
	maxWorldPixel = 1 << 30 // either way from 0
)

// worldFiles is what a world needs of the files around it.
type worldFiles interface {
	ReadFile(path string) ([]byte, error)
	ReadDir(dir string) ([]fs.DirEntry, error)
}

// worldReader reads a .world file, on a worker. A map's Bounds has no width or
// no height until measure has given it the one that the file leaves out.
type worldReader struct {
	textfile.Checker
	files  worldFiles
	dir    string
	world  World
	placed map[string]bool
}

func readWorld(ctx context.Context, files worldFiles, f asset.File) (*World, error) {
	root, err := parseWorld(f.Data)
	if err != nil {
		return nil, err
	}
	r := worldReader{files: files, dir: path.Dir(f.Path), placed: map[string]bool{}}
	for i, n := range r.List(textfile.Find(root, "maps")) {
		r.listedMap(n, fmt.Sprintf("maps[%d]", i))
	}
	if err := r.patterns(ctx, r.List(textfile.Find(root, "patterns"))); err != nil {
		return nil, err
	}
	if faults := r.Faults(); len(faults) == 1 {
		return nil, &faults[0]
	} else if len(faults) > 1 {
		return nil, fmt.Errorf("%w (and %d more)", &faults[0], len(faults)-1)
	}
	if len(r.world.Maps) == 0 {
		return nil, fmt.Errorf("the world has no maps: %s",
			cmp.Or(strings.Join(r.world.warnings, "; "), `it needs "maps" or "patterns"`))
	}
	for i := range r.world.Maps {
		m := &r.world.Maps[i]
		if err := r.measure(ctx, m); err != nil {
			return nil, fmt.Errorf("the world states no size for %s, which cannot be measured: %w", m.Path, err)
		}
	}
	return &World{r.world.Maps, r.world.warnings}, nil
}

func parseWorld(content []byte) (*textfile.Node, error) {
	if len(content) > maxWorldBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxWorldBytes>>20)
	}
	text, fault := textfile.Decode(content)
	if fault != nil {
		return nil, fault
	}
	root, fault := textfile.ParseJSON(text, textfile.Limits{Depth: document.MaxDepth, Nodes: maxWorldNodes})
	if fault != nil {
		return nil, fault
	}
	if root.Kind != textfile.Object {
		return nil, root.Faultf(`expected an object such as {"maps": []}, found %s`, root.Describe())
	}
	return root, nil
}

func (r *worldReader) listedMap(n *textfile.Node, field string) {
	name := r.text(n, field, "fileName")
	if name == nil {
		return
	}
	file := r.Path(name, field+".fileName", r.dir)
	at := image.Pt(r.pixels(n, field, "x", 0), r.pixels(n, field, "y", 0))
	size := image.Pt(r.length(n, field, "width", 0), r.length(n, field, "height", 0))
	if r.placed[file] {
		r.warnf(n, "%s is listed again; its first place counts", file)
		return
	}
	r.place(file, at, size)
}

func (r *worldReader) place(file string, at, size image.Point) {
	r.placed[file] = true
	r.world.Maps = append(r.world.Maps, WorldMap{file, image.Rectangle{at, at.Add(size)}})
}

func (r *worldReader) warnf(at *textfile.Node, format string, args ...any) {
	r.world.warnings = append(r.world.warnings, fmt.Sprintf("line %d: ", at.Line)+fmt.Sprintf(format, args...))
}

// text returns the string that an entry must have under key, or nil.
func (r *worldReader) text(entry *textfile.Node, field, key string) *textfile.Node {
	if entry.Kind != textfile.Object {
		r.Fail(entry, field, "expected an object with a %q, found %s", key, entry.Describe())
		return nil
	}
	n := textfile.Find(entry, key)
	if n.Absent() {
		r.Fail(entry, field, "%q is missing", key)
	}
	if !r.Is(n, field+"."+key, textfile.String) {
		return nil
	}
	return n
}

// pixels reads a whole number of either sign.
func (r *worldReader) pixels(entry *textfile.Node, field, key string, otherwise int) int {
	n := textfile.Find(entry, key)
	if n == nil {
		return otherwise
	}
	f, ok := parseFloat(n.Text)
	if !ok || n.Kind != textfile.Number || f != math.Trunc(f) || math.Abs(f) >= maxWorldPixel {
		r.Fail(n, field+"."+key, "expected a whole number within %d of 0, found %s", maxWorldPixel, n.Describe())
		return otherwise
	}
	return int(f)
}

// length reads a width or a height, for which Tiled writes 0 if it is unknown.
func (r *worldReader) length(entry *textfile.Node, field, key string, otherwise int) int {
	n := textfile.Find(entry, key)
	if n.Absent() {
		return otherwise
	}
	length := r.pixels(entry, field, key, otherwise)
	if length < 0 {
		r.Fail(n, field+"."+key, "a size cannot be negative, but this is %d", length)
	}
	return length
}

// measure takes the width or height that the world leaves out from the map's
// own file, whose cells it does not decode.
func (r *worldReader) measure(ctx context.Context, m *WorldMap) error {
	if !m.Bounds.Empty() {
		return nil
	}
	content, err := r.files.ReadFile(m.Path)
	if err != nil {
		return err
	}
	text := document.NewText(content)
	root, err := text.Parse(ctx)
	if err != nil {
		return err
	}
	if kind(root.Name) != mapKind {
		return errors.New("it is not a map")
	}
	reader := newReader(text, m.Path)
	header := reader.mapWithoutCells(root)
	if reader.err != nil {
		return reader.err
	}
	end := header.PixelBounds().Max
	m.Bounds.Max = m.Bounds.Min.Add(image.Pt(
		cmp.Or(m.Bounds.Dx(), min(max(end.X, 1), maxWorldPixel)),
		cmp.Or(m.Bounds.Dy(), min(max(end.Y, 1), maxWorldPixel))))
	return nil
}
