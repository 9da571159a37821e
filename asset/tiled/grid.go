package tiled

import (
	"cmp"
	"image"
	"slices"
)

// grid holds the cells of a tile layer as runs along rows, so that chunks of
// any size and any distance apart cost only the cells that they hold.
type grid struct {
	runs     []run // by row, then by column; none overlap
	count    int   // of cells, empty ones too
	left, up bool  // the render order
}

type run struct {
	x, y int
	gids []GID
}

// compare orders r against a cell; it is 0 if r holds the cell.
func (r run) compare(p image.Point) int {
	switch {
	case r.y != p.Y:
		return cmp.Compare(r.y, p.Y)
	case r.x > p.X:
		return 1
	case r.x+len(r.gids) <= p.X:
		return -1
	}
	return 0
}

func (g *grid) at(x, y int) GID {
	p := image.Pt(x, y)
	i := y // on a finite map each row is one run
	if i < 0 || i >= len(g.runs) || g.runs[i].compare(p) != 0 {
		var found bool
		if i, found = slices.BinarySearchFunc(g.runs, p, run.compare); !found {
			return 0
		}
	}
	return g.runs[i].gids[x-g.runs[i].x]
}

func (g *grid) each(yield func(image.Point, GID) bool) {
	for rest := g.runs; len(rest) > 0; {
		n, y := 1, rest[nth(0, len(rest), g.up)].y
		for n < len(rest) && rest[nth(n, len(rest), g.up)].y == y {
			n++
		}
		var row []run
		if g.up {
			rest, row = rest[:len(rest)-n], rest[len(rest)-n:]
		} else {
			row, rest = rest[:n], rest[n:]
		}
		for i := range row {
			r := row[nth(i, len(row), g.left)]
			for j := range r.gids {
				k := nth(j, len(r.gids), g.left)
				if r.gids[k] != 0 && !yield(image.Pt(r.x+k, y), r.gids[k]) {
					return
				}
			}
		}
	}
}

// nth returns the index of the ith of n items, counted from either end.
func nth(i, n int, backwards bool) int {
	if backwards {
		return n - 1 - i
	}
	return i
}
