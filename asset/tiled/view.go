package tiled

import (
	"image"
	"iter"
	"math"
)

// CellsIn yields the cells of a tile layer that can show in view, in the order
// in which Tiled draws them. The view is in the pixels of [Map.CellPosition].
// CellsIn allows for the layer's Offset and for tiles that are larger than their
// cell, but not for parallax. Its time goes by the size of the view, not of the
// map. A nil layer has no cells.
func (m *Map) CellsIn(l *Layer, view image.Rectangle) iter.Seq2[image.Point, GID] {
	return func(yield func(image.Point, GID) bool) { m.cellsIn(l, view, yield) }
}

func (m *Map) cellsIn(l *Layer, view image.Rectangle, yield func(image.Point, GID) bool) {
	if l == nil || l.cells.highest == 0 || view.Empty() {
		return
	}
	lat, seen := m.lattice(), boxOf(view)
	// A cell can show if its corner is inside this area.
	area := box{seen.min.sub(l.Offset).sub(l.reach.max), seen.max.sub(l.Offset).sub(l.reach.min)}
	l.cells.each(lat.cellsAround(area, l.Bounds), func(cell image.Point, g GID) bool {
		return !area.surrounds(lat.corner(cell.X, cell.Y)) || yield(cell, g)
	})
}

// reach returns the box that any tile of l stays in, from its cell's corner.
func (m *Map) reach(l *Layer) box {
	all := noBox()
	if l.cells.highest == 0 {
		return all
	}
	foot := Point{0, m.lattice().size.Y}
	for _, s := range m.Tilesets[m.tilesetOf(l.cells.lowest) : m.tilesetOf(l.cells.highest)+1] {
		b := m.tilesetReach(s.Tileset, l.cells.flips)
		all = all.with(foot.add(b.min)).with(foot.add(b.max))
	}
	return all
}

// tilesetReach returns the box that any tile of s stays in under any of these
// flips, from the point that it stands on.
func (m *Map) tilesetReach(s *Tileset, flips GID) box {
	w, h := float64(s.TileWidth), float64(s.TileHeight)
	if s.FitGrid {
		w, h = float64(m.TileWidth), float64(m.TileHeight)
	}
	offsets := noBox().with(pointOf(s.Offset))
	if s.FitGrid || s.Image.Path == "" { // a tile that is stretched has its offset stretched too
		offsets = box{}.with(pointOf(s.Offset).times(max(w, h) / float64(max(s.shortestSide, 1))))
	}
	body := box{Point{0, -h}, Point{w, 0}}
	switch {
	case m.Orientation == Hexagonal && flips.hexagonalTurn() != 0:
		radius := math.Hypot(w, h) / 2
		body = box{body.min.sub(Point{radius, radius}), body.max.add(Point{radius, radius})}
	case flips.Has(FlipDiagonal):
		body = body.with(Point{h, -w})
	}
	return box{body.min.add(offsets.min), body.max.add(offsets.max)}
}
