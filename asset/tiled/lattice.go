package tiled

import (
	"image"
	"math"
)

// lattice says where the cells of a map lie, whatever its orientation. The box
// around cell x, y starts at origin + x*column + y*row.
type lattice struct {
	origin, column, row Point
	size                Point // of a box

	// On staggered and hexagonal maps every other row or column moves by shift.
	shift                 Point
	staggerX, staggerEven bool
}

func (m *Map) lattice() lattice {
	w, h := float64(m.TileWidth), float64(m.TileHeight)
	l := lattice{column: Point{w, 0}, row: Point{0, h}, size: Point{w, h}}
	switch m.Orientation {
	case Isometric:
		l.origin.X = float64(m.Height-1) * w / 2
		l.column, l.row = Point{w / 2, h / 2}, Point{-w / 2, h / 2}
	case Oblique:
		l.origin.X = m.Skew.X // a box starts at the left end of its cell's lower edge
		l.column.Y, l.row.X = m.Skew.Y, m.Skew.X
	case Staggered, Hexagonal:
		l.staggerX, l.staggerEven = m.StaggerX, m.StaggerEven
		if m.StaggerX {
			l.column.X, l.size.X = m.interlock(m.TileWidth)
			l.size.Y = float64(m.TileHeight &^ 1)
			l.row.Y, l.shift.Y = l.size.Y, l.size.Y/2
		} else {
			l.row.Y, l.size.Y = m.interlock(m.TileHeight)
			l.size.X = float64(m.TileWidth &^ 1)
			l.column.X, l.shift.X = l.size.X, l.size.X/2
		}
	}
	return l
}

// interlock returns the distance between staggered lines of cells, and the
// depth of a cell once its slanted parts are rounded down, as Tiled does.
func (m *Map) interlock(depth int) (step, rounded float64) {
	side := 0
	if m.Orientation == Hexagonal {
		side = m.HexSideLength
	}
	slant := (depth - side) / 2
	return float64(slant + side), float64(2*slant + side)
}

// corner returns the top left corner of the box around a cell.
func (l *lattice) corner(x, y int) Point {
	p := l.origin.add(l.column.times(float64(x))).add(l.row.times(float64(y)))
	line := y
	if l.staggerX {
		line = x
	}
	if (line&1 == 0) == l.staggerEven {
		p = p.add(l.shift)
	}
	return p
}

// cellsAround returns the part of limit that encloses every cell whose corner
// lies inside area. Rounding outwards is enough to allow for shift.
func (l *lattice) cellsAround(area box, limit image.Rectangle) image.Rectangle {
	det := l.column.X*l.row.Y - l.column.Y*l.row.X
	if det == 0 { // all the cells lie on one line
		return limit
	}
	cells := noBox()
	for _, p := range area.corners() {
		p = p.sub(l.origin)
		cells = cells.with(Point{(p.X*l.row.Y - p.Y*l.row.X) / det, (p.Y*l.column.X - p.X*l.column.Y) / det})
	}
	return cells.pixels().Intersect(limit)
}

// box is a rectangle whose corners need not be whole.
type box struct{ min, max Point }

// noBox returns the box that holds no point.
func noBox() box {
	return box{Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}}
}

func boxOf(r image.Rectangle) box { return box{pointOf(r.Min), pointOf(r.Max)} }

// with returns b grown to hold p.
func (b box) with(p Point) box {
	return box{Point{min(b.min.X, p.X), min(b.min.Y, p.Y)}, Point{max(b.max.X, p.X), max(b.max.Y, p.Y)}}
}

// surrounds reports whether p is inside b and not on its edge.
func (b box) surrounds(p Point) bool {
	return b.min.X < p.X && p.X < b.max.X && b.min.Y < p.Y && p.Y < b.max.Y
}

// corners go clockwise from the top left.
func (b box) corners() [4]Point {
	return [4]Point{b.min, {b.max.X, b.min.Y}, b.max, {b.min.X, b.max.Y}}
}

// pixels rounds b outwards, within the range of an int32.
func (b box) pixels() image.Rectangle {
	whole := func(v float64) int { return int(min(max(v, -math.MaxInt32), math.MaxInt32)) }
	return image.Rectangle{
		Min: image.Pt(whole(math.Floor(b.min.X)), whole(math.Floor(b.min.Y))),
		Max: image.Pt(whole(math.Ceil(b.max.X)), whole(math.Ceil(b.max.Y))),
	}
}

func pointOf(p image.Point) Point { return Point{float64(p.X), float64(p.Y)} }

func (p Point) add(q Point) Point     { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) sub(q Point) Point     { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(k float64) Point { return Point{p.X * k, p.Y * k} }
