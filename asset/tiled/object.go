package tiled

import "image/color"

// Shape says what an object is.
type Shape string

// The shapes.
const (
	ShapeRectangle Shape = "rectangle"
	ShapeEllipse   Shape = "ellipse"
	ShapeCapsule   Shape = "capsule"
	ShapePoint     Shape = "point"
	ShapePolygon   Shape = "polygon"
	ShapePolyline  Shape = "polyline"
	ShapeText      Shape = "text"
	ShapeTile      Shape = "tile"
)

// Object is an object of a layer, or a collision shape of a tile. What it
// inherits from its template, and the class and properties of its tile, are
// filled in. Like its [Map], it is read-only and safe for any goroutine.
type Object struct {
	ID    int
	Name  string
	Class string // older versions of Tiled call it the type
	Shape Shape

	// X and Y are in pixels. They give the top left corner, except on a tile
	// object, where it is usually the bottom left: see [Map.TopLeft].
	X, Y          float64
	Width, Height float64
	Rotation      float64 // degrees clockwise around X, Y
	Opacity       float64
	Visible       bool

	GID        GID     // of a tile object
	Points     []Point // of a polygon or polyline, relative to X, Y
	Text       *Text   // of a text object
	Template   string  // the path of its template, if it has one
	Properties Properties
}

// Text is the content and style of a text object. It is read-only.
type Text struct {
	Text       string
	FontFamily string
	PixelSize  int
	Color      color.NRGBA
	HAlign     string // "left", "center", "right" or "justify"
	VAlign     string // "top", "center" or "bottom"

	Wrap, Bold, Italic, Underline, Strikeout, Kerning bool
}

// Template is the value of a template file. Maps apply their templates
// themselves; load one directly to spawn objects while the game runs. It is
// shared: any goroutine may read it, and none may change it.
type Template struct {
	Path   string
	Object Object // its GID has no meaning in any map, apart from the flip bits
	Tile   Tile   // of a tile object

	own Object // without what it inherits from its tile, which an instance may replace
}
