package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/segue/segue/asset"
)

// A draft is what a worker made of a file. Linking joins it to the files that
// it names. That runs on the game loop, so it visits no cell.
type draft interface {
	link(l *linker) (any, error)
}

type linker struct {
	deps      *asset.Scope
	templates map[string]*Template
	inherited int // towards maxInherited
}

// dependency returns the tileset or template at path.
func dependency[T *Tileset | *Template](l *linker, kind, path string) (T, error) {
	value, err := asset.Get[any](l.deps, path)
	if err != nil {
		return nil, err
	}
	v, ok := value.(T)
	if !ok {
		return nil, wrongKind(kind, path, value)
	}
	return v, nil
}

// measure fills in the size of an image whose file does not state it.
func (l *linker) measure(img *Image) error {
	if img.Path == "" || img.Width > 0 && img.Height > 0 {
		return nil
	}
	value, err := asset.Get[any](l.deps, img.Path)
	if err != nil {
		return err
	}
	sized, ok := value.(interface{ Bounds() image.Rectangle })
	if !ok {
		return fmt.Errorf("the size of %s is not stated, and it loads as a %T, which has no Bounds method; "+
			"save this file again in Tiled, which writes the size", img.Path, value)
	}
	img.Width, img.Height = sized.Bounds().Dx(), sized.Bounds().Dy()
	return nil
}

type tilesetDraft struct {
	*Tileset
	objects []instance
}

func (d *tilesetDraft) link(l *linker) (any, error) {
	for _, o := range d.objects {
		if err := l.applyTemplate(o); err != nil {
			return nil, err
		}
	}
	return d.Tileset, l.layOut(d.Tileset)
}

// layOut finds where each tile of a tileset lies, and checks what tiles refer to.
func (l *linker) layOut(s *Tileset) error {
	layOut := l.layOutCollection
	if s.Image.Path != "" {
		layOut = l.layOutSheet
	}
	if err := layOut(s); err != nil {
		return fmt.Errorf("tileset %.40q: %w", s.Name, err)
	}
	// Of several faults, report the same one whatever the order of the map.
	var fault error
	lowest := math.MaxInt
	for id, t := range s.tiles {
		if err := checkTile(t); err != nil && id < lowest {
			lowest, fault = id, fmt.Errorf("tileset %.40q: tile %d: %w", s.Name, id, err)
		}
	}
	return fault
}

func checkTile(t *Tile) error {
	for _, f := range t.Animation {
		if _, ok := t.Tileset.Tile(f.TileID); !ok {
			return fmt.Errorf("its animation shows tile %d, which does not exist", f.TileID)
		}
	}
	for _, o := range t.Collision {
		if o.GID != 0 {
			return errors.New("a tile object cannot be a collision shape")
		}
	}
	return nil
}

func (l *linker) layOutSheet(s *Tileset) error {
	// A stated grid needs no size, so there any type of image value will do.
	if err := l.measure(&s.Image); err != nil && (s.Columns == 0 || s.TileCount == 0) {
		return err
	}
	fit := func(length, tile int) int64 { return int64(max(length-s.Margin+s.Spacing, 0) / (tile + s.Spacing)) }
	if s.Columns == 0 {
		s.Columns = int(fit(s.Image.Width, s.TileWidth))
	}
	count := int64(s.TileCount)
	if count == 0 {
		count = int64(s.Columns) * fit(s.Image.Height, s.TileHeight)
	}
	switch {
	case count == 0 || s.Columns == 0:
		return fmt.Errorf("no tile of %d by %d pixels fits in %s", s.TileWidth, s.TileHeight, s.Image.Path)
	case count > maxTiles:
		return fmt.Errorf("it is past the limit of %d tiles", maxTiles)
	}
	s.TileCount, s.end = int(count), int(count)
	for id, t := range s.tiles {
		if id >= s.TileCount { // left behind when the image was made smaller
			delete(s.tiles, id)
			continue
		}
		t.Image, t.Source = s.Image.Path, s.cut(id)
	}
	return nil
}

func (l *linker) layOutCollection(s *Tileset) error {
	s.TileCount = len(s.tiles)
	for id, t := range s.tiles {
		s.end = max(s.end, id+1)
		if t.Source.Empty() {
			img := Image{Path: t.Image}
			if err := l.measure(&img); err != nil {
				return err
			}
			t.Source.Max = t.Source.Min.Add(image.Pt(cmp.Or(t.Source.Dx(), img.Width), cmp.Or(t.Source.Dy(), img.Height)))
		}
	}
	return nil
}
