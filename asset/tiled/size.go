package tiled

import (
	"math/bits"
	"reflect"
)

// size estimates the memory that a value holds, apart from the files that it
// names. The size of its file would not do: a compressed layer is a thousand
// times smaller than its cells, and a property ten times smaller than its slot.
func size(value any) int64 {
	t := tally{seen: map[uintptr]bool{}}
	switch v := value.(type) {
	case []byte:
		t.add(len(v))
	case *Map:
		t.tileMap(v)
	case *Tileset:
		t.tileset(v)
	case *World:
		t.add(sizeOf[World](1), sizeOf[WorldMap](cap(v.Maps)))
		for _, m := range v.Maps {
			t.add(len(m.Path))
		}
	case *Template:
		t.add(sizeOf[Template](1))
		t.objects([]*Object{&v.Object, &v.own})
	}
	return t.bytes
}

// tally adds up bytes. What objects inherit is shared among them, and counts once.
type tally struct {
	bytes int64
	seen  map[uintptr]bool
}

func sizeOf[T any](n int) int { return n * int(reflect.TypeFor[T]().Size()) }

// mapSize is the size of a Go map of n entries, whose slots come in powers of
// two and, past the first 8, are at most 7/8 full.
func mapSize[K comparable, V any](n int) int {
	const header, firstGroup = 48, 8
	slots := firstGroup
	if n > firstGroup {
		slots = 1 << bits.Len(uint(n*8/7-1))
	}
	return header + (slots+sizeOf[K](slots)+sizeOf[V](slots))*9/8 // the allocator rounds up
}

func (t *tally) add(sizes ...int) {
	for _, n := range sizes {
		t.bytes += int64(n+7) &^ 7
	}
}

// isNew reports whether a map, slice or pointer is not nil and was not met before.
func (t *tally) isNew(shared reflect.Value) bool {
	p := shared.Pointer()
	if p == 0 || t.seen[p] {
		return false
	}
	t.seen[p] = true
	return true
}

func (t *tally) tileMap(m *Map) {
	t.add(sizeOf[Map](1), len(m.Path), len(m.Class), sizeOf[MapTileset](cap(m.Tilesets)))
	t.properties(m.Properties)
	for _, s := range m.Tilesets {
		if s.Path == "" {
			t.tileset(s.Tileset)
		}
	}
	for l := range m.AllLayers() {
		t.add(sizeOf[Layer](1), len(l.Name), len(l.Class), len(l.Image.Path),
			sizeOf[run](cap(l.cells.runs)), sizeOf[GID](l.cells.count))
		t.properties(l.Properties)
		t.objects(l.Objects)
	}
}

func (t *tally) tileset(s *Tileset) {
	t.add(sizeOf[Tileset](1), len(s.Name), len(s.Class), len(s.Image.Path), mapSize[int, *Tile](len(s.tiles)))
	t.properties(s.Properties)
	for _, tile := range s.tiles {
		t.add(sizeOf[Tile](1), len(tile.Class), sizeOf[Frame](cap(tile.Animation)))
		if s.Image.Path == "" {
			t.add(len(tile.Image))
		}
		t.properties(tile.Properties)
		t.objects(tile.Collision)
	}
}

func (t *tally) objects(all []*Object) {
	t.add(sizeOf[*Object](cap(all)))
	for _, o := range all {
		t.add(sizeOf[Object](1), len(o.Name), len(o.Class), len(o.Template))
		t.properties(o.Properties)
		if t.isNew(reflect.ValueOf(&o.Points).Elem()) {
			t.add(sizeOf[Point](cap(o.Points)))
		}
		if t.isNew(reflect.ValueOf(o.Text)) {
			t.add(sizeOf[Text](1), len(o.Text.Text), len(o.Text.FontFamily))
		}
	}
}

func (t *tally) properties(all Properties) {
	if !t.isNew(reflect.ValueOf(all)) {
		return
	}
	t.add(mapSize[string, Property](len(all)))
	for name, p := range all {
		t.add(len(name))
		t.property(p)
	}
}

func (t *tally) property(p Property) {
	t.add(len(p.Type), len(p.CustomType), len(p.Value), sizeOf[Property](cap(p.Items)))
	t.properties(p.Members)
	for _, item := range p.Items {
		t.property(item)
	}
}
