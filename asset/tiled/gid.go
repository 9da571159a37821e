package tiled

import "math/bits"

// GID is a global tile ID: the number of a tile among all the tilesets of one
// map, with four flip bits on top. 0 is an empty cell. [Map.Tile] finds the tile.
type GID uint32

// The flip bits of a GID. Apply FlipDiagonal, which swaps x and y, before the
// other flips. On a hexagonal map FlipDiagonal means a clockwise turn of 60
// degrees instead; Rotate120 has a meaning only there.
const (
	FlipHorizontal GID = 1 << 31
	FlipVertical   GID = 1 << 30
	FlipDiagonal   GID = 1 << 29
	Rotate120      GID = 1 << 28

	flipBits = FlipHorizontal | FlipVertical | FlipDiagonal | Rotate120
)

// Bare returns g without its flip bits.
func (g GID) Bare() GID { return g &^ flipBits }

// Has reports whether all the given flip bits are set.
func (g GID) Has(flips GID) bool { return g&flips == flips }

// hexagonalTurn returns the degrees that g's bits stand for on a hexagonal map.
func (g GID) hexagonalTurn() (degrees float64) {
	if g.Has(FlipDiagonal) {
		degrees += 60
	}
	if g.Has(Rotate120) {
		degrees += 120
	}
	return degrees
}

// normalise drops the flip bits of an empty cell, so that empty is always 0.
func normalise(g GID) GID {
	if g.Bare() == 0 {
		return 0
	}
	return g
}

// gidSet is a set of bare GIDs, one bit each.
type gidSet []uint64

func (s *gidSet) add(g GID) {
	word := int(g / 64)
	if word >= len(*s) {
		*s = append(*s, make([]uint64, word+1-len(*s))...)
	}
	(*s)[word] |= 1 << (g % 64)
}

// from returns the lowest member that is at least g, or 0.
func (s gidSet) from(g GID) GID {
	for ; int(g/64) < len(s); g += 64 - g%64 {
		if rest := s[g/64] >> (g % 64); rest != 0 {
			return g + GID(bits.TrailingZeros64(rest))
		}
	}
	return 0
}
