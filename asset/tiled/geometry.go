package tiled

// CellPosition returns the top left corner, in pixels, of the box of TileWidth
// by TileHeight around the cell at column x and row y, in any orientation. A
// tile is drawn with its bottom left corner on that of the box, moved by the
// offsets of its tileset and its layer.
func (m *Map) CellPosition(x, y int) Point {
	col, row := float64(x), float64(y)
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	switch m.Orientation {
	case Isometric:
		return Point{(col - row + float64(m.Height) - 1) * w / 2, (col + row) * h / 2}
	case Oblique:
		return Point{col*w + row*m.Skew.X, row*h + col*m.Skew.Y}
	case Staggered, Hexagonal:
		if m.StaggerX {
			along, across := m.stagger(x, y, m.TileWidth, m.TileHeight)
			return Point{along, across}
		}
		along, across := m.stagger(y, x, m.TileHeight, m.TileWidth)
		return Point{across, along}
	}
	return Point{col * w, row * h}
}

// stagger places cell j of line i, where lines interlock and every other one is
// shifted by half a cell. Like Tiled, it rounds a cell's size down to be even.
func (m *Map) stagger(i, j, depth, breadth int) (along, across float64) {
	side := 0
	if m.Orientation == Hexagonal {
		side = m.HexSideLength
	}
	depth, breadth = depth&^1, breadth&^1
	along = float64(i) * float64((depth-side)/2+side)
	across = float64(j) * float64(breadth)
	if (i&1 == 0) == m.StaggerEven {
		across += float64(breadth / 2)
	}
	return along, across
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
// and Y run along the grid.
func (m *Map) TopLeft(o *Object) Point {
	p := Point{o.X, o.Y}
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	align := Point{0, 1}
	switch m.Orientation {
	case Isometric:
		p = Point{((o.X-o.Y)/h + float64(m.Height)) * w / 2, (o.X + o.Y) / 2}
		align.X = 0.5
	case Oblique:
		p = Point{o.X + o.Y/h*m.Skew.X, o.Y + o.X/w*m.Skew.Y}
	}
	tile, ok := m.Tile(o.GID)
	if !ok {
		return p
	}
	if a, ok := anchor(tile.Tileset.ObjectAlignment); ok {
		align = a
	}
	return Point{p.X - align.X*o.Width, p.Y - align.Y*o.Height}
}
