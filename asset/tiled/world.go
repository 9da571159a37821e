package tiled

import (
	"fmt"
	"image"
	"slices"

	"github.com/segue/segue/internal/rectindex"
)

// World is the value of a .world file: where maps lie beside each other. It
// does not load them. It is shared: any goroutine may read it, and none may
// change it.
type World struct {
	// Maps has those that the file lists, then those that its patterns find, by
	// name. Each is there once.
	Maps []WorldMap

	warnings []string
}

// WorldMap is one map of a [World].
type WorldMap struct {
	Path string // from the root of the file system
	// Bounds is in the world's pixels, and never empty. The map's own point 0, 0
	// lies at Bounds.Min.
	Bounds image.Rectangle
}

// Warnings says what is doubtful in the world: a pattern that finds no file, a
// map that is listed twice, and maps that overlap. It looks for those anew on
// each call, and names every map that overlaps another at least once.
func (w *World) Warnings() []string {
	bounds := make([]image.Rectangle, len(w.Maps))
	for i, m := range w.Maps {
		bounds[i] = m.Bounds
	}
	index, warnings := rectindex.New(bounds), slices.Clone(w.warnings)
	named := make([]bool, len(w.Maps))
	for i, m := range w.Maps {
		for j := range index.Overlapping(m.Bounds) {
			if named[i] {
				break
			}
			if other := w.Maps[j]; j != i {
				named[i], named[j] = true, true
				warnings = append(warnings, fmt.Sprintf("%s overlaps %s in %v", m.Path, other.Path, m.Bounds.Intersect(other.Bounds)))
			}
		}
	}
	return warnings
}
