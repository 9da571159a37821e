package tiled

import "image"

// CellPosition returns the top left corner, in pixels, of the box of TileWidth
// by TileHeight around the cell at column x and row y, in any orientation. A
// tile stands with its bottom left corner on that of the box, moved by the
// offsets of its tileset and its layer: see [Map.PlaceCell].
func (m *Map) CellPosition(x, y int) Point {
	if m.Orientation == Orthogonal { // making the lattice costs a quarter of drawing a tile
		return Point{float64(x) * float64(m.TileWidth), float64(y) * float64(m.TileHeight)}
	}
	l := m.lattice()
	return l.corner(x, y).add(Point{0, l.size.Y - float64(m.TileHeight)})
}

// PixelBounds returns the rectangle around the map's grid, in the pixels of
// [Map.CellPosition]. On an infinite map it encloses the chunks of all layers,
// and may start below 0. Tall tiles, objects and offset layers can stick out.
func (m *Map) PixelBounds() image.Rectangle {
	cells := image.Rect(0, 0, m.Width, m.Height)
	if m.Infinite {
		cells = image.Rectangle{}
		for l := range m.AllLayers() {
			cells = cells.Union(l.Bounds)
		}
	}
	if cells.Empty() {
		return image.Rectangle{}
	}
	all := noBox()
	if m.Orientation == Staggered || m.Orientation == Hexagonal {
		l, last := m.lattice(), cells.Max.Sub(image.Pt(1, 1))
		for _, x := range [...]int{cells.Min.X, min(cells.Min.X+1, last.X), last.X} {
			for _, y := range [...]int{cells.Min.Y, min(cells.Min.Y+1, last.Y), last.Y} {
				all = all.with(l.corner(x, y)).with(l.corner(x, y).add(l.size))
			}
		}
		return all.pixels()
	}
	unit := Point{float64(m.TileWidth), float64(m.TileHeight)}
	if m.Orientation == Isometric {
		unit.X = unit.Y
	}
	for _, c := range boxOf(cells).corners() {
		all = all.with(m.project(Point{c.X * unit.X, c.Y * unit.Y}))
	}
	return all.pixels()
}

// project turns the coordinates of objects into pixels. They differ on
// isometric and oblique maps, where X and Y run along the grid.
func (m *Map) project(p Point) Point {
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	switch m.Orientation {
	case Isometric:
		return Point{((p.X-p.Y)/h + float64(m.Height)) * w / 2, (p.X + p.Y) / 2}
	case Oblique:
		return Point{p.X + p.Y/h*m.Skew.X, p.Y + p.X/w*m.Skew.Y}
	}
	return p
}

// anchor returns, for an object alignment, the part of a tile object's size
// that lies left of and above its position.
func anchor(alignment string) (Point, bool) {
	for i, name := range [...]string{
		"topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright",
	} {
		if name == alignment {
			return Point{float64(i%3) / 2, float64(i/3) / 2}, true
		}
	}
	return Point{}, false
}

// TopLeft returns the top left corner of an object in the pixels of
// [Map.CellPosition], before its rotation and its layer's offset. It allows for
// the alignment of tile objects, and for isometric and oblique maps, where X
// and Y run along the grid. To draw a tile object, use [Map.PlaceObject].
func (m *Map) TopLeft(o *Object) Point {
	p := m.project(Point{o.X, o.Y})
	tile, ok := m.Tile(o.GID)
	if !ok {
		return p
	}
	align, ok := anchor(tile.Tileset.ObjectAlignment)
	if !ok {
		align = Point{0, 1}
		if m.Orientation == Isometric {
			align.X = 0.5
		}
	}
	return Point{p.X - align.X*o.Width, p.Y - align.Y*o.Height}
}

// Outline returns the corners of an object as Tiled shows them, in the pixels
// of [Map.CellPosition], after its rotation and before its layer's offset: the
// points of a polygon or a polyline, the one of a point, and for other shapes
// the four of their box, clockwise. The slice is the caller's.
func (m *Map) Outline(o *Object) []Point {
	at := Point{o.X, o.Y}
	corners := box{max: Point{o.Width, o.Height}}.corners()
	points := corners[:]
	switch o.Shape {
	case ShapePolygon, ShapePolyline:
		points = append([]Point(nil), o.Points...)
	case ShapePoint:
		points = points[:1]
	}
	turn := rotation(o.Rotation, m.project(at))
	for i, p := range points {
		if o.Shape == ShapeTile || o.Shape == ShapeText { // these stand upright on any grid
			p = m.TopLeft(o).add(p)
		} else {
			p = m.project(at.add(p))
		}
		points[i] = turn.Apply(p)
	}
	return points
}

// Outline is [Map.Outline] for one of t's collision shapes, in pixels from the
// tile's top left corner. On an isometric [Grid], a square becomes a diamond.
func (t Tile) Outline(shape *Object) []Point {
	g := t.Tileset.Grid
	if g.Orientation != Isometric {
		return new(Map).Outline(shape)
	}
	cell := Map{Orientation: Isometric, Width: 1, Height: 1, TileWidth: g.Width, TileHeight: g.Height}
	points := cell.Outline(shape)
	for i := range points {
		points[i].Y += float64(t.Source.Dy() - g.Height)
	}
	return points
}
