package tilemap

import (
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
)

// images are those of a map, by path.
type images map[string]*ebiten.Image

func findImages(m *tiled.Map, assets *asset.Scope) (images, error) {
	found := images{}
	for _, s := range m.Tilesets {
		if err := found.add(assets, s.Image.Path); err != nil {
			return nil, err
		}
		for id, left := 0, s.TileCount; s.Image.Path == "" && left > 0; id++ { // a collection's IDs have gaps
			if tile, ok := s.Tile(id); ok {
				left--
				if err := found.add(assets, tile.Image); err != nil {
					return nil, err
				}
			}
		}
	}
	for l := range m.AllLayers() {
		if err := found.add(assets, l.Image.Path); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (all images) add(assets *asset.Scope, path string) error {
	if path == "" || all[path] != nil {
		return nil
	}
	value, err := asset.Get[any](assets, path)
	if err != nil {
		return err
	}
	img, ok := value.(*ebiten.Image)
	if !ok {
		return fmt.Errorf("%s loaded as a %T, not as an *ebiten.Image; "+
			"register ebitenscene.ImageLoader for its format before it loads", path, value)
	}
	all[path] = img
	return nil
}

// texture is an image with the colour in it that is not drawn.
type texture struct {
	image       *ebiten.Image
	transparent color.NRGBA
}

// sprite is a part of an image, placed in a layer. The zero one draws nothing.
type sprite struct {
	texture
	source   image.Rectangle // in the image
	repeats  bool            // outside source it starts again
	corners  quad
	toSource tiled.Transform // from the layer to the pixels of source, counted from its corner
}

// sprite returns what there is of a tile in its image.
func (all images) sprite(t tiled.Tile, at tiled.Transform) sprite {
	img := all[t.Image]
	if img == nil {
		return sprite{}
	}
	source := t.Source.Add(img.Bounds().Min).Intersect(img.Bounds())
	if source.Empty() {
		return sprite{}
	}
	return sprite{
		texture:  texture{img, t.Tileset.Image.Transparent},
		source:   source,
		corners:  boxOf(source.Sub(source.Min)).through(at),
		toSource: invert(at),
	}
}
