package tiled

import (
	"image"
	"image/color"
	"time"
)

// Image names an image file. Its pixels are an asset of their own, loaded
// with the map: pass Path to asset.Get.
type Image struct {
	Path          string      // from the root of the file system
	Width, Height int         // in pixels
	Transparent   color.NRGBA // a colour that the game should draw as transparent; zero if none
}

// Tileset is a sheet that is cut into tiles, or a collection of images. It is
// also the value of a tileset file, shared by the maps that name it: any
// goroutine may read it, and none may change it.
type Tileset struct {
	Path  string // of its file; empty if it is embedded in a map
	Name  string
	Class string

	Image                 Image // of a sheet; its Path is empty in a collection
	TileWidth, TileHeight int   // in a collection, of the largest tile
	Spacing, Margin       int
	Columns               int
	TileCount             int // the IDs in a collection may have gaps, and so exceed it

	Offset          image.Point // add it to where a tile is drawn
	ObjectAlignment string      // such as "topleft" or "bottom"; "unspecified" by default
	FitGrid         bool        // draw tiles on tile layers at the size of the map's cells
	KeepAspect      bool        // when a tile is drawn at another size, do not stretch it
	Properties      Properties

	tiles map[int]*Tile // those that the file says something about
	end   int           // one more than the highest ID
}

// Tile is one tile of a tileset. What it points to is read-only.
type Tile struct {
	Tileset *Tileset
	ID      int // within the tileset
	Class   string

	Image  string          // the path of the image, from the root of the file system
	Source image.Rectangle // the tile's pixels within that image

	Probability float64 // its weight when Tiled picks tiles at random
	Animation   []Frame
	Collision   []*Object // relative to the tile's top left corner
	Properties  Properties
}

// Frame is one step of a tile's animation.
type Frame struct {
	TileID   int // within the same tileset
	Duration time.Duration
}

// Tile returns the tile with that ID, and whether there is one.
func (s *Tileset) Tile(id int) (Tile, bool) {
	if t := s.tiles[id]; t != nil {
		return *t, true
	}
	if s.Image.Path == "" || s.Columns < 1 || id < 0 || id >= s.TileCount {
		return Tile{}, false
	}
	return Tile{Tileset: s, ID: id, Image: s.Image.Path, Source: s.cut(id), Probability: 1}, true
}

// cut returns where a tile lies on the sheet.
func (s *Tileset) cut(id int) image.Rectangle {
	x := s.Margin + id%s.Columns*(s.TileWidth+s.Spacing)
	y := s.Margin + id/s.Columns*(s.TileHeight+s.Spacing)
	return image.Rect(x, y, x+s.TileWidth, y+s.TileHeight)
}

// At returns the tile to draw once t's animation, which loops, has run for
// that long. A tile with no animation returns itself.
func (t Tile) At(elapsed time.Duration) Tile {
	if len(t.Animation) == 0 {
		return t
	}
	var total time.Duration
	for _, f := range t.Animation {
		total += f.Duration
	}
	id := t.Animation[0].TileID
	if total > 0 {
		left := max(elapsed, 0) % total
		for _, f := range t.Animation {
			id = f.TileID
			if left -= f.Duration; left < 0 {
				break
			}
		}
	}
	frame, _ := t.Tileset.Tile(id)
	return frame
}
