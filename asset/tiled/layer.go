package tiled

import (
	"image"
	"image/color"
	"iter"
)

// LayerKind says what a layer holds.
type LayerKind string

// The kinds of layer.
const (
	TileLayer   LayerKind = "tilelayer"
	ObjectLayer LayerKind = "objectgroup"
	ImageLayer  LayerKind = "imagelayer"
	GroupLayer  LayerKind = "group"
)

// Appearance is how a layer is drawn.
type Appearance struct {
	Visible  bool
	Opacity  float64     // 0 to 1
	Tint     color.NRGBA // multiplies the layer's colours; opaque white if it has none
	Offset   Point       // in pixels
	Parallax Point       // 1 moves with the camera, 0 stands still
}

// Layer is a layer of any kind. Fields of the other kinds are zero. Like its
// [Map], it is read-only and safe for any goroutine.
type Layer struct {
	Kind  LayerKind
	ID    int
	Name  string
	Class string

	// Appearance includes the effect of the groups around the layer, so it is
	// what to draw with. Own is what was set on the layer itself.
	Appearance
	Own        Appearance
	BlendMode  string // Tiled's name for it, such as "normal" or "multiply"
	Properties Properties

	// Bounds encloses the cells of a tile layer. On an infinite map it may be
	// negative, and is not filled.
	Bounds image.Rectangle

	Objects []*Object   // of an object layer, in the order of the file
	TopDown bool        // draw Objects sorted by Y, not in their order
	Color   color.NRGBA // in which Tiled shows the objects; transparent if unset

	Image            Image // of an image layer; its Path is empty if none was chosen
	RepeatX, RepeatY bool

	Layers []*Layer // of a group, bottom first

	cells grid
	reach box // that its tiles stay in, from the corner of their cell
}

// At returns the cell of a tile layer at column x and row y. It is 0 where
// there is no tile, outside the layer, and on a nil layer.
func (l *Layer) At(x, y int) GID {
	if l == nil {
		return 0
	}
	return l.cells.at(x, y)
}

// Cells yields the column, row and GID of each cell that is not empty, in the
// order in which Tiled draws them. A nil layer has none. To draw, use
// [Map.CellsIn], which leaves out those that are off the screen.
func (l *Layer) Cells() iter.Seq2[image.Point, GID] {
	return func(yield func(image.Point, GID) bool) {
		if l != nil {
			l.cells.each(l.Bounds, yield)
		}
	}
}
