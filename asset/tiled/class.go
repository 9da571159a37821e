package tiled

import (
	"image"
	"iter"
	"maps"
	"slices"
)

// ObjectsOfClass yields the objects of that class in every layer, hidden ones
// too. An object with no class of its own has that of its template or tile.
func (m *Map) ObjectsOfClass(class string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for o := range m.AllObjects() {
			if o.Class == class && !yield(o) {
				return
			}
		}
	}
}

// TilesOfClass yields the tiles of that class in the map's tilesets, by rising
// GID, whether or not the map places them. No tile has the class "".
func (m *Map) TilesOfClass(class string) iter.Seq2[GID, Tile] {
	return func(yield func(GID, Tile) bool) {
		for i, s := range m.Tilesets {
			for _, id := range slices.Sorted(maps.Keys(s.tiles)) {
				g, t := s.FirstGID+GID(id), s.tiles[id]
				// A tileset that has grown may run into the GIDs of the next.
				if class != "" && t.Class == class && m.tilesetOf(g) == i && !yield(g, *t) {
					return
				}
			}
		}
	}
}

// CellsOfClass yields those of [Layer.Cells] whose tile has that class.
func (m *Map) CellsOfClass(l *Layer, class string) iter.Seq2[image.Point, GID] {
	return func(yield func(image.Point, GID) bool) {
		wanted := maps.Collect(m.TilesOfClass(class))
		for cell, g := range l.Cells() {
			if _, ok := wanted[g.Bare()]; ok && !yield(cell, g) {
				return
			}
		}
	}
}
