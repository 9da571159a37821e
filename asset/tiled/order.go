package tiled

import (
	"cmp"
	"image"
	"slices"
	"sort"
)

// order is the order in which Tiled draws the cells of a layer: by rows of the
// screen, which on some maps are not the rows of the grid.
type order struct {
	left, up bool // the render order

	diagonal bool // a row of the screen has the cells of one sum of x and y

	// With staggered columns, a row of the grid is two on the screen: first the
	// columns whose lowest bit is upperColumns, then the others.
	staggered    bool
	upperColumns int
}

func (m *Map) order() order {
	switch m.Orientation {
	case Isometric:
		return order{diagonal: true}
	case Staggered, Hexagonal:
		o := order{staggered: m.StaggerX}
		if m.StaggerEven {
			o.upperColumns = 1
		}
		return o
	}
	return order{
		left: m.RenderOrder == LeftDown || m.RenderOrder == LeftUp,
		up:   m.RenderOrder == RightUp || m.RenderOrder == LeftUp,
	}
}

// each yields the cells in window that are not empty, in drawing order.
func (g *grid) each(window image.Rectangle, yield func(image.Point, GID) bool) {
	const smallWindow = 1 << 20 // cells
	switch area := float64(window.Dx()) * float64(window.Dy()); {
	case window.Empty():
	case !g.order.diagonal:
		g.byRows(window, yield)
	case area <= max(smallWindow, 4*float64(g.count)) && area > 0:
		g.byDiagonals(window, yield)
	default:
		g.bySorting(window, yield)
	}
}

func (g *grid) byRows(window image.Rectangle, yield func(image.Point, GID) bool) {
	for rest := g.runs[rowStart(g.runs, window.Min.Y):rowStart(g.runs, window.Max.Y)]; len(rest) > 0; {
		var row []run
		if g.order.up {
			i := rowStart(rest, rest[len(rest)-1].y)
			rest, row = rest[:i], rest[i:]
		} else {
			i := rowStart(rest, rest[0].y+1)
			row, rest = rest[:i], rest[i:]
		}
		row = row[sort.Search(len(row), func(i int) bool { return row[i].x+len(row[i].gids) > window.Min.X }):]
		row = row[:sort.Search(len(row), func(i int) bool { return row[i].x >= window.Max.X })]
		if !g.alongRow(row, window, g.order.upperColumns, yield) ||
			g.order.staggered && !g.alongRow(row, window, 1-g.order.upperColumns, yield) {
			return
		}
	}
}

// rowStart returns the index of the first run in row y or below it.
func rowStart(runs []run, y int) int {
	return sort.Search(len(runs), func(i int) bool { return runs[i].y >= y })
}

// alongRow yields one row of the screen: with staggered columns, only the cells
// whose column has that lowest bit.
func (g *grid) alongRow(row []run, window image.Rectangle, columns int, yield func(image.Point, GID) bool) bool {
	for i := range row {
		r := row[nth(i, len(row), g.order.left)]
		first := max(r.x, window.Min.X)
		n := min(r.x+len(r.gids), window.Max.X) - first
		for j := range n {
			x := first + nth(j, n, g.order.left)
			if gid := r.gids[x-r.x]; gid != 0 && (!g.order.staggered || x&1 == columns) && !yield(image.Pt(x, r.y), gid) {
				return false
			}
		}
	}
	return true
}

// nth returns the index of the ith of n items, counted from either end.
func nth(i, n int, backwards bool) int {
	if backwards {
		return n - 1 - i
	}
	return i
}

func (g *grid) byDiagonals(window image.Rectangle, yield func(image.Point, GID) bool) {
	w, h := window.Dx(), window.Dy()
	for sum := range w + h - 1 {
		for x := max(0, sum-h+1); x <= min(sum, w-1); x++ {
			cell := window.Min.Add(image.Pt(x, sum-x))
			if gid := g.at(cell.X, cell.Y); gid != 0 && !yield(cell, gid) {
				return
			}
		}
	}
}

// bySorting is byDiagonals for a window that is mostly the space between chunks.
func (g *grid) bySorting(window image.Rectangle, yield func(image.Point, GID) bool) {
	var cells []image.Point
	g.byRows(window, func(cell image.Point, _ GID) bool {
		cells = append(cells, cell)
		return true
	})
	slices.SortFunc(cells, func(a, b image.Point) int {
		return cmp.Or(cmp.Compare(int64(a.X)+int64(a.Y), int64(b.X)+int64(b.Y)), cmp.Compare(a.X, b.X))
	})
	for _, cell := range cells {
		if !yield(cell, g.at(cell.X, cell.Y)) {
			return
		}
	}
}
