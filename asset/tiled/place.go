package tiled

import (
	"image"
	"math"
	"time"
)

// Transform takes the pixels of a tile, counted from the top left corner of its
// Source, to those of the map.
type Transform struct {
	Origin Point // where the top left corner goes
	Right  Point // where a step of one pixel to the right leads from there
	Down   Point // and one downwards
}

// Apply returns where p goes.
func (t Transform) Apply(p Point) Point { return t.Origin.add(t.direction(p)) }

func (t Transform) direction(p Point) Point { return t.Right.times(p.X).add(t.Down.times(p.Y)) }

// then returns t followed by u.
func (t Transform) then(u Transform) Transform {
	return Transform{u.Apply(t.Origin), u.direction(t.Right), u.direction(t.Down)}
}

// rotation turns clockwise around a point. Quarter turns are exact.
func rotation(degrees float64, around Point) Transform {
	sin, cos := math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	t := Transform{Right: Point{cos, sin}, Down: Point{-sin, cos}}
	t.Origin = around.sub(t.direction(around))
	return t
}

// PlaceCell returns what to draw for a cell that holds g, once animations have
// run for that long, and where: with its flips and turns, and its tileset's
// offset and render size. Add the layer's Offset. For an empty cell the tile's
// Source is empty.
func (m *Map) PlaceCell(cell image.Point, g GID, elapsed time.Duration) (Tile, Transform) {
	tile, ok := m.Tile(g)
	if !ok {
		return Tile{}, Transform{}
	}
	size := pointOf(tile.Source.Size())
	if tile.Tileset.FitGrid {
		size = Point{float64(m.TileWidth), float64(m.TileHeight)}
	}
	corner := m.CellPosition(cell.X, cell.Y).add(Point{0, float64(m.TileHeight) - size.Y})
	frame := tile.At(elapsed)
	return frame, m.fit(frame, g, corner, size)
}

// PlaceObject is [Map.PlaceCell] for a tile object, with its alignment, size
// and rotation. For any other object the tile's Source is empty.
func (m *Map) PlaceObject(o *Object, elapsed time.Duration) (Tile, Transform) {
	tile, ok := m.Tile(o.GID)
	if !ok {
		return Tile{}, Transform{}
	}
	frame := tile.At(elapsed)
	upright := m.fit(frame, o.GID, m.TopLeft(o), Point{o.Width, o.Height})
	return frame, upright.then(rotation(o.Rotation, m.project(Point{o.X, o.Y})))
}

// fit puts a tile into the box of that size at corner, flipped as g says.
func (m *Map) fit(t Tile, g GID, corner, size Point) Transform {
	if t.Source.Empty() {
		return Transform{Origin: corner}
	}
	source := pointOf(t.Source.Size())
	scale := Point{size.X / source.X, size.Y / source.Y}
	if t.Tileset.KeepAspect {
		least := min(scale.X, scale.Y)
		scale = Point{least, least}
	}
	offset := pointOf(t.Tileset.Offset)
	centre := corner.add(size.times(0.5)).add(Point{offset.X * scale.X, offset.Y * scale.Y})

	placed := Transform{Right: Point{scale.X, 0}, Down: Point{0, scale.Y}}
	if g.Has(FlipDiagonal) && m.Orientation != Hexagonal {
		placed = Transform{Right: Point{0, scale.X}, Down: Point{scale.Y, 0}}
		swap := (size.Y - size.X) / 2 // the bottom left corner stays
		centre = centre.add(Point{swap, swap})
	}
	if g.Has(FlipHorizontal) {
		placed.Right.X, placed.Down.X = -placed.Right.X, -placed.Down.X
	}
	if g.Has(FlipVertical) {
		placed.Right.Y, placed.Down.Y = -placed.Right.Y, -placed.Down.Y
	}
	if m.Orientation == Hexagonal {
		placed = placed.then(rotation(g.hexagonalTurn(), Point{}))
	}
	placed.Origin = centre.sub(placed.direction(source.times(0.5)))
	return placed
}
