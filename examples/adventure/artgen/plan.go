package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// plan describes a map. Its letters stand on the corners between the cells.
type plan struct {
	name    string
	corners []string
	layers  []layer
	decals  []object // flat on the ground or the walls
	things  []object // upright, and drawn back to front
	zones   []object // doors, notes and places to arrive
}

// layer is one material, on the corners that have one of its letters.
type layer struct {
	material, letters string
	height            int // how many rows it lies above its foot
}

// object is placed by the middle of its bottom edge.
type object struct {
	tile, class, name string
	x, y, w, h        int
	properties        []string // names and values
}

// row places a tile at each pair of coordinates.
func row(tile string, xy ...int) (all []object) {
	for i := 0; i < len(xy); i += 2 {
		all = append(all, object{tile: tile, x: xy[i], y: xy[i+1]})
	}
	return all
}

func note(x, y, w, h int, text string) object {
	return object{class: "note", x: x, y: y, w: w, h: h, properties: []string{"text", text}}
}

// exit is a door that fires an event. The hero comes out at the object named arrive.
func exit(x, y, w, h int, event, arrive string) object {
	o := object{class: "door", x: x, y: y, w: w, h: h, properties: []string{"event", event}}
	if arrive != "" {
		o.properties = append(o.properties, "arrive", arrive)
	}
	return o
}

func (p plan) size() (w, h int) { return len(p.corners[0]) - 1, len(p.corners) - 1 }

func (p plan) has(letters string, x, y int) bool {
	return letters == "" || strings.IndexByte(letters, p.corners[min(y, len(p.corners)-1)][x]) >= 0
}

func (p plan) save(sets ...*tileset) {
	var b bytes.Buffer
	first := 1
	for _, s := range sets {
		fmt.Fprintf(&b, ` <tileset firstgid="%d" source="../tiles/%s.tsx"/>`+"\n", first, s.name)
		first += s.count()
	}
	w, h := p.size()
	layerID, objectID := 1, 1
	for _, l := range p.layers {
		fmt.Fprintf(&b, ` <layer id="%d" name="%s" width="%d" height="%d">`+"\n  <data encoding=\"csv\">\n%s\n</data>\n </layer>\n",
			layerID, l.material, w, h, p.cells(l, sets))
		layerID++
	}
	group := func(name, attributes string, objects []object) {
		fmt.Fprintf(&b, ` <objectgroup id="%d" name="%s"%s>`+"\n", layerID, name, attributes)
		for _, o := range objects {
			b.WriteString(o.element(objectID, sets))
			objectID++
		}
		b.WriteString(" </objectgroup>\n")
		layerID++
	}
	group("decals", ` draworder="index"`, p.decals)
	group("things", "", p.things)
	group("zones", ` color="#f8c04a"`, p.zones)
	group("walls", ` color="#e03048" visible="0"`, p.walls())
	save("maps/"+p.name+".tmx", fmt.Appendf(nil, tiledHeader+`<map version="1.8" orientation="orthogonal" renderorder="right-down" `+
		`width="%d" height="%d" tilewidth="%d" tileheight="%[3]d" infinite="0" nextlayerid="%d" nextobjectid="%d">`+"\n%s</map>\n",
		w, h, cell, layerID, objectID, &b))
}

func (p plan) cells(l layer, sets []*tileset) string {
	var b strings.Builder
	w, h := p.size()
	for i := range w * h {
		x, y, corners, gid := i%w, i/w, 0b1111, 0
		for corner := range 4 {
			for below := range l.height + 1 {
				if !p.has(l.letters, x+corner%2, y+corner/2+below) {
					corners &^= 1 << corner
				}
			}
		}
		if corners != 0 {
			_, gid = find(sets, groundName(l.material, corners, x%2+y%2*2))
		}
		fmt.Fprint(&b, gid, ",")
		if x == w-1 {
			b.WriteByte('\n')
		}
	}
	return strings.TrimSuffix(b.String(), ",\n")
}

// walls covers each run of rock or water with a rectangle.
func (p plan) walls() (all []object) {
	for y, letters := range p.corners {
		for x := 0; x < len(letters); x++ {
			from := x
			for x < len(letters) && p.has("#~wf", x, y) {
				x++
			}
			if x > from {
				all = append(all, object{class: "wall", x: (from + x - 1) * cell / 2, y: y*cell + cell/2, w: (x - from) * cell, h: cell})
			}
		}
	}
	return all
}

func (o object) element(id int, sets []*tileset) string {
	head, body := fmt.Sprintf(`  <object id="%d"`, id), ""
	if o.name != "" {
		head += fmt.Sprintf(` name="%s"`, o.name)
	}
	if o.class != "" {
		head += fmt.Sprintf(` type="%s"`, o.class)
	}
	switch {
	case o.tile != "":
		t, gid := find(sets, o.tile)
		w, h := t.frames[0].size()
		head += fmt.Sprintf(` gid="%d" x="%d" y="%d" width="%d" height="%d"`, gid, o.x-w/2, o.y, w, h)
	case o.w > 0:
		head += fmt.Sprintf(` x="%d" y="%d" width="%d" height="%d"`, o.x-o.w/2, o.y-o.h, o.w, o.h)
	default:
		head, body = head+fmt.Sprintf(` x="%d" y="%d"`, o.x, o.y), "   <point/>\n"
	}
	if o.properties != nil {
		list := ""
		for i := 0; i < len(o.properties); i += 2 {
			list += fmt.Sprintf(`    <property name="%s" value="%s"/>`+"\n", o.properties[i], html.EscapeString(o.properties[i+1]))
		}
		body = "   <properties>\n" + list + "   </properties>\n" + body
	}
	if body == "" {
		return head + "/>\n"
	}
	return head + ">\n" + body + "  </object>\n"
}

// lightmap bakes the light of everything that shines, in bands.
func (p plan) lightmap() canvas {
	lamps := map[string]struct {
		colour paint
		reach  float64
	}{
		"torch": {rgb(0xffa838), 84}, "cyan": {rgb(0x58e8d0), 68}, "violet": {rgb(0xc868d0), 68},
		"gate": {rgb(0x8090c0), 44}, "chest": {rgb(0xe0b050), 48},
		"gem": {rgb(0x907040), 30}, "mushrooms": {rgb(0x389878), 32}, "daylight": {rgb(0xe0c880), 72},
	}
	w, h := p.size()
	c, objects := newCanvas(w*cell, h*cell), slices.Concat(p.decals, p.things)
	c.fill(0, 0, w*cell, h*cell, func(x, y int) paint {
		var r, g, b float64
		for _, o := range objects {
			if lamp, ok := lamps[o.tile]; ok {
				near := max(0, 1-math.Hypot(float64(x-o.x), 1.15*float64(y-o.y+10))/lamp.reach)
				light := math.Floor(6*smooth(near)+0.45+0.3*float64((x+y)%2)) / 6
				r, g, b = r+light*float64(lamp.colour.R), g+light*float64(lamp.colour.G), b+light*float64(lamp.colour.B)
			}
		}
		return paint{R: uint8(min(r, 255)), G: uint8(min(g, 255)), B: uint8(min(b, 255)), A: 0xff}
	})
	return c
}
