package tiled

import (
	"cmp"
	"image"
	"math"
	"strconv"
	"time"
)

func (r *reader) firstGID(n *node) GID {
	r.require(n, "firstgid")
	return GID(r.int(n, "firstgid", 1, int64(^flipBits)))
}

// tileset reads a tileset. What follows from the sizes of its images is
// left to linker.layOut.
func (r *reader) tileset(n *node) *Tileset {
	s := &Tileset{
		Name:       n.Get("name"),
		Class:      n.Get("class"),
		Image:      r.image(n),
		TileWidth:  r.int(n, "tilewidth", 0, maxSide),
		TileHeight: r.int(n, "tileheight", 0, maxSide),
		Spacing:    r.int(n, "spacing", 0, maxSide),
		Margin:     r.int(n, "margin", 0, maxSide),
		Columns:    r.int(n, "columns", 0, maxSide),
		TileCount:  r.int(n, "tilecount", 0, maxTiles),
		FitGrid:    choice(r, n, "tilerendersize", "tile", "grid") == "grid",
		KeepAspect: choice(r, n, "fillmode", "stretch", "preserve-aspect-fit") != "stretch",
		Properties: r.properties(n),
		tiles:      map[int]*Tile{},

		ObjectAlignment: cmp.Or(n.Get("objectalignment"), "unspecified"),
	}
	r.require(n, "tilewidth", "tileheight")
	if _, ok := anchor(s.ObjectAlignment); !ok && s.ObjectAlignment != "unspecified" {
		r.failf(n, "objectalignment %.40q is not supported", s.ObjectAlignment)
	}
	if s.Image.Path != "" && (s.TileWidth == 0 || s.TileHeight == 0) {
		r.failf(n, "tilewidth and tileheight must be at least 1")
	}
	if offset := n.Child("tileoffset"); offset != nil {
		s.Offset = image.Pt(r.int(offset, "x", -maxSide, maxSide), r.int(offset, "y", -maxSide, maxSide))
	}
	s.Grid = readGrid(n.Child("grid"), s)
	for _, c := range n.All("tile") {
		t := r.tile(c, s)
		if s.tiles[t.ID] != nil {
			r.failf(c, "the tileset already has a tile with this ID")
		}
		s.tiles[t.ID] = t
	}
	return s
}

// readGrid, like Tiled, takes what it cannot read for the default.
func readGrid(n *node, s *Tileset) Grid {
	g := Grid{Orthogonal, max(s.TileWidth, 1), max(s.TileHeight, 1)}
	if n == nil {
		return g
	}
	side := func(attr string, otherwise int) int {
		if pixels, err := strconv.Atoi(n.Get(attr)); err == nil && pixels > 0 {
			return pixels
		}
		return otherwise
	}
	if n.Get("orientation") == string(Isometric) {
		g.Orientation = Isometric
	}
	g.Width, g.Height = side("width", g.Width), side("height", g.Height)
	return g
}

func (r *reader) tile(n *node, s *Tileset) *Tile {
	r.require(n, "id")
	t := &Tile{
		Tileset:     s,
		ID:          r.int(n, "id", 0, maxTiles-1),
		Class:       classOf(n),
		Probability: r.float(n, "probability", 1),
		Collision:   r.objectsOf(n.Child("objectgroup")),
		Properties:  r.properties(n),
	}
	for _, f := range n.Child("animation").All("frame") {
		r.require(f, "tileid", "duration")
		t.Animation = append(t.Animation, Frame{
			TileID:   r.int(f, "tileid", 0, maxTiles-1),
			Duration: time.Duration(r.whole(f, "duration", 0, math.MaxInt32)) * time.Millisecond,
		})
	}
	if s.Image.Path != "" {
		return t
	}
	img := r.image(n)
	t.Image = img.Path
	t.Source.Min = image.Pt(r.int(n, "x", 0, maxSide), r.int(n, "y", 0, maxSide))
	t.Source.Max = t.Source.Min.Add(image.Pt(r.int(n, "width", 0, maxSide), r.int(n, "height", 0, maxSide)))
	r.tileImages[t] = img
	return t
}
