package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"log"
)

const tiledHeader = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

// tileset is a sheet of square tiles or, with no size, a collection of images.
type tileset struct {
	name          string
	size, columns int
	tiles         []tile // one for each frame; only the first of an animation has its details
	ids           map[string]int
}

type tile struct {
	frames []canvas
	pace   int         // milliseconds for each frame; the default is 180
	foot   image.Point // the size of the part that blocks the way
	file   string
}

func (s *tileset) add(name string, t tile) {
	if s.ids == nil {
		s.ids = map[string]int{}
	}
	s.ids[name], t.file = len(s.tiles), name
	s.tiles = append(s.tiles, t)
	for i, frame := range t.frames[1:] {
		s.tiles = append(s.tiles, tile{frames: []canvas{frame}, file: fmt.Sprint(name, i+2)})
	}
}

func (s *tileset) still(name string, c canvas, footW, footH int) {
	s.add(name, tile{frames: []canvas{c}, foot: image.Pt(footW, footH)})
}

// count includes the blank tiles that fill a sheet's last row.
func (s *tileset) count() int {
	if s.columns == 0 {
		return len(s.tiles)
	}
	return (len(s.tiles) + s.columns - 1) / s.columns * s.columns
}

func (s *tileset) save() {
	var body bytes.Buffer
	if s.size > 0 {
		sheet := newCanvas(s.columns*s.size, s.count()/s.columns*s.size)
		for id, t := range s.tiles {
			sheet.stamp(id%s.columns*s.size, id/s.columns*s.size, t.frames[0])
		}
		body.WriteString(" " + saveImage(s.name, sheet))
	}
	var w, h int
	for id, t := range s.tiles {
		w, h = max(w, t.frames[0].Rect.Dx()), max(h, t.frames[0].Rect.Dy())
		details := t.details(id)
		if s.size == 0 {
			details = "  " + saveImage(s.name+"/"+t.file, t.frames[0]) + details
		}
		if details != "" {
			fmt.Fprintf(&body, " <tile id=\"%d\">\n%s </tile>\n", id, details)
		}
	}
	save("tiles/"+s.name+".tsx", fmt.Appendf(nil, tiledHeader+
		`<tileset version="1.8" name="%s" tilewidth="%d" tileheight="%d" tilecount="%d" columns="%d">`+"\n%s</tileset>\n",
		s.name, w, h, s.count(), s.columns, &body))
}

func saveImage(name string, c canvas) (element string) {
	savePNG("tiles/"+name+".png", c)
	return fmt.Sprintf(`<image source="%s.png" width="%d" height="%d"/>`+"\n", name, c.Rect.Dx(), c.Rect.Dy())
}

func (t tile) details(id int) string {
	var b bytes.Buffer
	if w, h := t.frames[0].size(); t.foot.X > 0 {
		fmt.Fprintf(&b, `  <objectgroup draworder="index"><object id="1" x="%d" y="%d" width="%d" height="%d"/></objectgroup>`+"\n",
			(w-t.foot.X)/2, h-2-t.foot.Y, t.foot.X, t.foot.Y)
	}
	if len(t.frames) > 1 {
		b.WriteString("  <animation>")
		for i := range t.frames {
			fmt.Fprintf(&b, `<frame tileid="%d" duration="%d"/>`, id+i, cmp.Or(t.pace, 180))
		}
		b.WriteString("</animation>\n")
	}
	return b.String()
}

// find returns a tile, and its number in a map that has these tilesets.
func find(sets []*tileset, name string) (t tile, gid int) {
	first := 1
	for _, s := range sets {
		if id, ok := s.ids[name]; ok {
			return s.tiles[id], first + id
		}
		first += s.count()
	}
	log.Fatalf("no tile is named %q", name)
	return tile{}, 0
}
