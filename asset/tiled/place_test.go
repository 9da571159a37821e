package tiled_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/tiled"
)

// corners returns where a tile's top left and bottom right corners go.
func corners(tile tiled.Tile, at tiled.Transform) [2]pt {
	return [2]pt{at.Apply(pt{}), at.Apply(pt{float64(tile.Source.Dx()), float64(tile.Source.Dy())})}
}

// treeSet is a collection whose one tile, GID 20, is 12 by 20 pixels.
func treeSet(attrs, body string) string {
	return `<tileset firstgid="20" tilewidth="12" tileheight="20" ` + attrs + `>` + body +
		`<tile id="0"><image source="../art/tree.png"/></tile></tileset>`
}

func TestCellsArePlacedWithTheirFlipsAndSize(t *testing.T) {
	const d, h, v = tiled.FlipDiagonal, tiled.FlipHorizontal, tiled.FlipVertical
	for _, c := range []struct {
		mapAttrs, setAttrs string
		flips              tiled.GID
		want               [2]pt
	}{
		{"", "", 0, [2]pt{{8, -4}, {20, 16}}},
		{"", "", h, [2]pt{{20, -4}, {8, 16}}},
		{"", "", v, [2]pt{{8, 16}, {20, -4}}},
		{"", "", d, [2]pt{{8, 4}, {28, 16}}},
		{"", "", d | h, [2]pt{{28, 4}, {8, 16}}},
		{"", `tilerendersize="grid"`, 0, [2]pt{{8, 8}, {16, 16}}},
		{`tileheight="5"`, `tilerendersize="grid" fillmode="preserve-aspect-fit"`, 0, [2]pt{{10.5, 5}, {13.5, 10}}},
		{`orientation="hexagonal" hexsidelength="4"`, "", d | tiled.Rotate120, [2]pt{{24, 14}, {12, -6}}},
	} {
		m := parse(t, tmx(c.mapAttrs, treeSet(c.setAttrs, "")+objects("")))
		assert.Equal(t, c.want, corners(m.PlaceCell(image.Pt(1, 1), 20|c.flips, 0)), "%+v", c)
	}
}

func TestATilesetsOffsetScalesAndTurnsWithAnObject(t *testing.T) {
	for attrs, want := range map[string][2]pt{
		``:                                     {{3, 24}, {15, 44}},
		`width="24" height="60"`:               {{6, -8}, {30, 52}},
		`width="24" height="60" rotation="90"`: {{48, 46}, {-12, 70}},
	} {
		m := parse(t, tmx("", treeSet("", `<tileoffset x="3" y="4"/>`)+objects(`<object id="1" gid="20" y="40" `+attrs+`/>`)))
		assert.Equal(t, want, corners(m.PlaceObject(m.ObjectByID(1), 0)), attrs)
	}
}

func TestCollisionShapesLieOnTheTilesetsGrid(t *testing.T) {
	const square = `<tile id="0"><objectgroup><object width="4" height="4"/></objectgroup></tile>`
	diamond := []pt{{4, 4}, {8, 6}, {4, 8}, {0, 6}}
	for content, want := range map[string][]pt{
		embedded(`<image source="../art/sky.png"/>` + square):                                                     {{0, 0}, {4, 0}, {4, 4}, {0, 4}},
		embedded(`<image source="../art/sky.png"/><grid orientation="round" width="x"/>` + square):                {{0, 0}, {4, 0}, {4, 4}, {0, 4}},
		embedded(`<image source="../art/sky.png"/><grid orientation="isometric" width="8" height="4"/>` + square): diamond,
		tmj(`"grid":true,"tilesets":[{"firstgid":20,"tilewidth":8,"tileheight":8,"image":"../art/sky.png","grid":{"orientation":"isometric","width":8,"height":4},
"tiles":[{"id":0,"objectgroup":{"objects":[{"width":4,"height":4}]}}]}],`, `{"type":"group"}`): diamond,
	} {
		tile, _ := parse(t, content).Tile(20)
		assert.Equal(t, want, tile.Outline(tile.Collision[0]), content)
	}
}

func TestOutlinesFollowTheGridAndTheRotation(t *testing.T) {
	m := parse(t, tmx(`orientation="isometric" tilewidth="16"`, objects(`
<object id="1" x="8" rotation="90"><polyline points="0,0 8,0"/></object>
<object id="2" y="8"><point/></object><object id="3" gid="1" x="8" y="8"/>`)))
	assert.Equal(t, []pt{{24, 4}, {20, 12}}, m.Outline(m.ObjectByID(1)))
	assert.Equal(t, []pt{{0, 0}, {8, 0}}, m.ObjectByID(1).Points, "the shared points stay")
	assert.Equal(t, []pt{{8, 4}}, m.Outline(m.ObjectByID(2)))
	assert.Equal(t, []pt{{12, 0}, {20, 0}, {20, 8}, {12, 8}}, m.Outline(m.ObjectByID(3)))
}

func TestPixelBoundsInEveryOrientation(t *testing.T) {
	for attrs, want := range map[string]image.Rectangle{
		``:                                 image.Rect(0, 0, 48, 16),
		`orientation="isometric"`:          image.Rect(0, 0, 40, 20),
		`orientation="oblique" skewx="-4"`: image.Rect(-8, 0, 48, 16),
		`orientation="staggered"`:          image.Rect(0, 0, 56, 12),
		`orientation="hexagonal" staggeraxis="x" hexsidelength="8"`: image.Rect(0, 0, 40, 20),
	} {
		assert.Equal(t, want, parse(t, tmx(attrs+` width="3" tilewidth="16"`, objects(""))).PixelBounds(), attrs)
	}
	m := parse(t, tmx(`infinite="1"`, csvLayer(`<chunk x="-2" y="4" width="1" height="1">1</chunk><chunk x="2" y="5" width="1" height="1">1</chunk>`)))
	assert.Equal(t, image.Rect(-16, 32, 24, 48), m.PixelBounds())
}

// extent returns the pixels that a cell's tile touches.
func extent(m *tiled.Map, l *tiled.Layer, cell image.Point, g tiled.GID) image.Rectangle {
	tile, at := m.PlaceCell(cell, g, 0)
	var all image.Rectangle
	for _, x := range []int{0, tile.Source.Dx()} {
		for _, y := range []int{0, tile.Source.Dy()} {
			p := at.Apply(pt{float64(x), float64(y)})
			p = pt{p.X + l.Offset.X, p.Y + l.Offset.Y}
			r := image.Rectangle{image.Pt(int(math.Floor(p.X+1e-6)), int(math.Floor(p.Y+1e-6))), image.Pt(int(math.Ceil(p.X-1e-6)), int(math.Ceil(p.Y-1e-6)))}
			if x+y == 0 {
				all = r
			}
			all.Min = image.Pt(min(all.Min.X, r.Min.X), min(all.Min.Y, r.Min.Y))
			all.Max = image.Pt(max(all.Max.X, r.Max.X), max(all.Max.Y, r.Max.Y))
		}
	}
	return all
}

func TestCellsInYieldsAllThatShowsInDrawingOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	pick := func(all ...string) string { return all[rng.IntN(len(all))] }
	for range 150 {
		attrs := pick(`orientation="orthogonal"`, `orientation="isometric"`, `orientation="staggered"`,
			`orientation="hexagonal" hexsidelength="3"`, `orientation="oblique" skewx="5" skewy="-3"`, `orientation="oblique" skewx="8" skewy="8"`) +
			pick(` renderorder="left-up"`, ` renderorder="right-up"`, "") + pick(` staggeraxis="x"`, "") + pick(` staggerindex="even"`, "") +
			pick(` tilewidth="15"`, "")
		gid, flips := tiled.GID(1+19*rng.IntN(2)), tiled.GID(rng.IntN(16))<<28
		var chunks string
		for _, at := range []string{`x="0" y="0"`, `x="-7" y="-3"`, `x="9" y="1"`} {
			chunks += `<chunk ` + at + ` width="7" height="6">` + strings.Repeat(fmt.Sprintf("%d,%d,0,", gid, gid|flips), 14) + `</chunk>`
		}
		m := parse(t, tmx(attrs+` infinite="1"`, treeSet(pick(`tilerendersize="grid"`, ""), pick(`<tileoffset x="-30" y="9"/>`, ""))+
			`<layer name="L" offsetx="-11.5" offsety="20"><data encoding="csv">`+chunks+`</data></layer>`))
		l := m.Layer("L")
		for range 10 {
			view := image.Rect(0, 0, 1+rng.IntN(50), 1+rng.IntN(50)).Add(image.Pt(rng.IntN(160)-80, rng.IntN(120)-40))
			var got, want []image.Point
			for cell := range m.CellsIn(l, view) {
				got = append(got, cell)
			}
			for cell, g := range l.Cells() {
				if extent(m, l, cell, g).Overlaps(view) || slices.Contains(got, cell) {
					want = append(want, cell)
				}
			}
			require.Equal(t, want, got, "%s %v", attrs, view)
		}
	}
}

func TestCellsInLeavesOutWhatCannotShow(t *testing.T) {
	const set = `<tileset firstgid="20" tilewidth="8" tileheight="8"><image source="../art/sky.png"/></tileset>`
	for attrs, want := range map[string]int{``: 4, `orientation="isometric"`: 12, `orientation="staggered"`: 13} {
		m := parse(t, tmx(attrs+` width="40" height="40"`, set+csvLayer(strings.Repeat("20,", 1600))))
		view, n := image.Rect(152, 80, 168, 96), 0
		assert.Zero(t, testing.AllocsPerRun(20, func() {
			n = 0
			for range m.CellsIn(m.Layers[0], view) {
				n++
			}
		}))
		assert.Equal(t, want, n, attrs)
		assert.Empty(t, maps.Collect(m.CellsIn(nil, view)))
	}
}

func TestIsometricChunksFarApartCostOnlyTheirCells(t *testing.T) {
	m := parse(t, tmx(`infinite="1" orientation="isometric"`, csvLayer(
		`<chunk x="9000000" y="0" width="2" height="2">5,6,7,8</chunk><chunk x="0" y="8000000" width="2" height="2">1,2,3,4</chunk>`)))
	var order []tiled.GID
	for _, g := range m.Layer("L").Cells() {
		order = append(order, g)
	}
	assert.Equal(t, []tiled.GID{1, 3, 2, 4, 5, 7, 6, 8}, order)
}

func TestLookingUpByClass(t *testing.T) {
	m := parse(t, tmx("", csvLayer(fmt.Sprint("1,2,0,", 2|tiled.FlipVertical))+
		objects(`<object id="1" type="wall"/><object id="2"/><object id="3" gid="2"/>`)))
	assert.Equal(t, []*tiled.Object{m.ObjectByID(1), m.ObjectByID(3)}, slices.Collect(m.ObjectsOfClass("wall")))
	wall, _ := m.Tile(2)
	assert.Equal(t, map[tiled.GID]tiled.Tile{2: wall}, maps.Collect(m.TilesOfClass("wall")))
	assert.Equal(t, map[image.Point]tiled.GID{{1, 0}: 2, {1, 1}: 2 | tiled.FlipVertical}, maps.Collect(m.CellsOfClass(m.Layers[0], "wall")))
	assert.Empty(t, maps.Collect(m.TilesOfClass("")))

	grown := parse(t, tmx("", `<tileset firstgid="2" source="../sets/props.tsx"/>`+objects("")))
	assert.Empty(t, maps.Collect(grown.TilesOfClass("wall")), "its GID belongs to the next tileset")
}
