package tiled_test

import (
	"image"
	"image/color"
	"os"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/tiled"
)

type pt = tiled.Point

func TestXMLAndJSONLoadAlike(t *testing.T) {
	fsys := os.DirFS("testdata")
	assert.Equal(t, dump(t, mustLoad(t, fsys, "maps/village.tmx")), dump(t, mustLoad(t, fsys, "maps/village.tmj")))
}

func TestMapHasItsAttributes(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		got := *m
		got.Tilesets, got.Layers, got.Properties = nil, nil, nil
		assert.Equal(t, tiled.Map{
			Path: "maps/" + path.Base(t.Name()), Orientation: tiled.Orthogonal, RenderOrder: tiled.RightDown,
			Width: 3, Height: 2, TileWidth: 8, TileHeight: 8,
			ParallaxOrigin: pt{12, 8}, Background: color.NRGBA{0x10, 0x20, 0x30, 0x80},
		}, got)
	})
}

func TestLayersComeInDrawingOrderWithTheirGroupsApplied(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		var order []string
		for l := range m.AllLayers() {
			order = append(order, l.Name+":"+string(l.Kind))
		}
		assert.Equal(t, []string{
			"sky:imagelayer", "ground:tilelayer", "upper:group", "secret:group", "roof:tilelayer", "things:objectgroup",
		}, order)

		roof := m.Layer("roof")
		assert.Equal(t, tiled.Appearance{
			Visible: true, Opacity: 0.5, Tint: color.NRGBA{128, 128, 128, 128}, Offset: pt{1, 2}, Parallax: pt{0.25, 1},
		}, roof.Own)
		assert.Equal(t, tiled.Appearance{
			Opacity: 0.25, Tint: color.NRGBA{128, 64, 0, 128}, Offset: pt{11, 22}, Parallax: pt{0.5, 1},
		}, roof.Appearance)

		sky := m.Layer("sky")
		assert.Equal(t, tiled.Image{Path: "art/sky.png", Width: 32, Height: 16}, sky.Image)
		assert.Equal(t, []bool{true, false}, []bool{sky.RepeatX, sky.RepeatY})
		assert.Equal(t, pt{4, -2}, sky.Offset)
		assert.False(t, m.Layer("things").TopDown)
		assert.Equal(t, color.NRGBA{G: 255, A: 255}, m.Layer("things").Color)
	})
}

func TestLookingUpWhatIsAbsentIsHarmless(t *testing.T) {
	m := parse(t, tmx("", objects(`<object name="no ID"/>`)))
	assert.Nil(t, m.Layer("nowhere"))
	assert.Nil(t, m.Object("nobody"))
	assert.Nil(t, m.ObjectByID(0))
	assert.Zero(t, m.Layer("nowhere").At(0, 0))
	assert.Empty(t, cellsOf(m.Layer("nowhere")))
	for _, g := range []tiled.GID{0, tiled.FlipVertical, 13} {
		_, ok := m.Tile(g)
		assert.False(t, ok, g)
	}
}

func TestLayersWithNoIDAreNumberedAfterTheRest(t *testing.T) {
	m := parse(t, tmx("", `<group/><group id="4"/><group/>`))
	assert.Equal(t, []int{5, 4, 6}, []int{m.Layers[0].ID, m.Layers[1].ID, m.Layers[2].ID})
}

func TestAGIDGivesItsImageAndRectangle(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		for _, c := range []struct {
			gid    tiled.GID
			image  string
			source image.Rectangle
		}{
			{1, "art/land.png", image.Rect(1, 1, 9, 9)},
			{2, "art/land.png", image.Rect(10, 1, 18, 9)},
			{12 | tiled.FlipHorizontal | tiled.Rotate120, "art/land.png", image.Rect(28, 19, 36, 27)},
			{14, "art/signs.png", image.Rect(8, 0, 16, 8)},
			{15, "art/rock.png", image.Rect(0, 0, 6, 4)},
			{16, "", image.Rectangle{}}, // a gap in the collection
			{22, "art/tree.png", image.Rect(0, 0, 12, 20)},
		} {
			tile, ok := m.Tile(c.gid)
			assert.Equal(t, c.image != "", ok, c.gid)
			assert.Equal(t, c.image, tile.Image, c.gid)
			assert.Equal(t, c.source, tile.Source, c.gid)
		}
	})
}

func TestTilesHaveClassPropertiesAndCollisionShapes(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		wall, _ := m.Tile(2)
		assert.Equal(t, "wall", wall.Class)
		assert.Equal(t, 0.25, wall.Probability)
		assert.True(t, wall.Properties.Bool("solid"))
		assert.Equal(t, []*tiled.Object{
			{ID: 1, Shape: tiled.ShapeRectangle, X: 1, Y: 2, Width: 6, Height: 5, Opacity: 1, Visible: true},
			{ID: 2, Shape: tiled.ShapePolygon, Y: 8, Points: []pt{{0, 0}, {8, 0}, {8, -8}}, Opacity: 1, Visible: true},
		}, wall.Collision)
		assert.Equal(t, image.Pt(-1, 2), wall.Tileset.Offset)
		assert.Equal(t, color.NRGBA{255, 0, 255, 255}, wall.Tileset.Image.Transparent)
		assert.Equal(t, "spring", wall.Tileset.Properties.String("season"))
	})
}

func TestAnimationsLoop(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		water, _ := m.Tile(5)
		for ms, want := range map[time.Duration]int{-50: 5, 0: 5, 99: 5, 100: 6, 399: 6, 400: 5, 4100: 6} {
			assert.Equal(t, want, water.At(ms*time.Millisecond).ID, "%d ms", ms)
		}
		still, _ := m.Tile(1)
		assert.Equal(t, still, still.At(time.Hour))
	})
}

func TestObjectsOfEveryShape(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		for _, want := range []tiled.Object{
			{ID: 1, Name: "door", Class: "exit", Shape: tiled.ShapeRectangle, X: 8.5, Y: 4, Width: 8, Height: 2, Rotation: 90},
			{ID: 2, Name: "start", Shape: tiled.ShapePoint, X: 3, Y: 5},
			{ID: 3, Name: "pond", Shape: tiled.ShapeEllipse, X: 1, Y: 1, Width: 4, Height: 3},
			{ID: 4, Name: "field", Shape: tiled.ShapePolygon, X: 2, Y: 2, Points: []pt{{0, 0}, {4.5, 0}, {4, -3}}},
			{ID: 5, Name: "path", Shape: tiled.ShapePolyline, Y: 9, Points: []pt{{0, 0}, {7, 1}}},
			{ID: 6, Name: "label", Shape: tiled.ShapeText, Width: 24, Height: 9, Text: &tiled.Text{
				Text: "Inn <open>\nall night", FontFamily: "Serif", PixelSize: 7, Color: color.NRGBA{R: 255, A: 255},
				HAlign: "center", VAlign: "bottom", Wrap: true, Bold: true,
			}},
		} {
			want.Opacity, want.Visible = 1, want.Name != "pond"
			assert.Equal(t, &want, m.Object(want.Name))
		}
		boulder := m.Object("boulder")
		assert.Equal(t, tiled.ShapeTile, boulder.Shape)
		assert.Equal(t, 2|tiled.FlipVertical, boulder.GID)
		assert.Equal(t, "wall", boulder.Class, "from its tile")
		assert.True(t, boulder.Properties.Bool("solid"), "from its tile")
		assert.Len(t, slices.Collect(m.AllObjects()), 12)
	})
}

func TestPropertiesOfEveryType(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		p := m.Properties
		assert.Equal(t, "Früh & spät\n second line", p.String("story"))
		assert.Equal(t, -3, p.Int("lives"))
		assert.Equal(t, -3.0, p.Float("lives"))
		assert.Equal(t, 9.5, p.Float("gravity"))
		assert.True(t, p.Bool("safe"))
		assert.Equal(t, color.NRGBA{0x80, 0x40, 0xc0, 0xff}, p.Color("dusk"))
		assert.Equal(t, "audio/village.ogg", p.File("music"))
		assert.Equal(t, "start", m.ObjectByID(p.Int("start")).Name)
		assert.Equal(t, 40, p.Class("boss").Int("health"))
		assert.Equal(t, 1.5, p.Class("boss").Class("weapon").Float("reach"))
		assert.Equal(t, "maps/not-a-dependency.png", p.Class("boss").Class("weapon").File("image"))

		assert.Zero(t, p.Int("gravity"), "not a whole number")
		assert.Zero(t, p.Float("story"))
		assert.Zero(t, p.File("absent"))
		assert.Zero(t, p.Class("absent").Class("absent").Color("absent"))
	})
}

func TestAttributesOfNewerVersions(t *testing.T) {
	for name, content := range map[string]string{
		"XML": tmx(`class="Level" orientation="oblique" skewx="4" skewy="-2" future="ignored"`, `
<editorsettings><export target="x.json"/></editorsettings>
<properties><property name="loot" type="list">
 <item type="int" value="3"/><item type="file" value="a.png"/>
 <item type="class" propertytype="Gem"><properties><property name="worth" type="int" value="7"/></properties></item>
</property></properties>
<tileset firstgid="20" class="Atlas" tilewidth="8" tileheight="8" tilerendersize="grid" fillmode="preserve-aspect-fit">
 <tile id="3" class="part" x="2" y="4" width="5" height="6"><image source="../art/sky.png" width="32" height="16"/></tile>
</tileset>
<objectgroup name="L" class="Actors" mode="multiply">
 <object id="1" class="pill" opacity="0.5"><capsule/></object><object id="2" gid="23"/>
</objectgroup>`),
		"JSON": tmj(`"class":"Level","orientation":"oblique","skewx":4,"skewy":-2,"future":{"image":"no.png","a":[[1]]},
"properties":[{"name":"loot","type":"list","value":[
 {"type":"int","value":3},{"type":"file","value":"a.png"},{"type":"class","propertytype":"Gem","value":{"worth":7}}]}],
"tilesets":[{"firstgid":20,"class":"Atlas","tilewidth":8,"tileheight":8,"tilerendersize":"grid","fillmode":"preserve-aspect-fit",
 "tiles":[{"id":3,"class":"part","x":2,"y":4,"width":5,"height":6,"image":"../art/sky.png","imagewidth":32,"imageheight":16}]}],`,
			`{"type":"objectgroup","name":"L","class":"Actors","mode":"multiply",
"objects":[{"id":1,"class":"pill","opacity":0.5,"capsule":true},{"id":2,"gid":23}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			m := parse(t, content)
			assert.Equal(t, []string{"Level", "Actors", "multiply"}, []string{m.Class, m.Layer("L").Class, m.Layer("L").BlendMode})
			assert.Equal(t, pt{4, -2}, m.Skew)
			assert.Equal(t, &tiled.Object{ID: 1, Class: "pill", Shape: tiled.ShapeCapsule, Opacity: 0.5, Visible: true}, m.ObjectByID(1))
			assert.Equal(t, &tiled.Object{
				ID: 2, Class: "part", Shape: tiled.ShapeTile, GID: 23, Width: 5, Height: 6, Opacity: 1, Visible: true,
			}, m.ObjectByID(2))
			tile, ok := m.Tile(23)
			require.True(t, ok)
			assert.Equal(t, image.Rect(2, 4, 7, 10), tile.Source)
			assert.True(t, tile.Tileset.FitGrid && tile.Tileset.KeepAspect)
			loot := m.Properties["loot"].Items
			require.Len(t, loot, 3)
			assert.Equal(t, []string{"3", "maps/a.png", "Gem"}, []string{loot[0].Value, loot[1].File(), loot[2].CustomType})
			assert.Equal(t, 7, loot[2].Members.Int("worth"))
		})
	}
}

func TestPositionsInEveryOrientation(t *testing.T) {
	const size = ` width="5" height="4" tilewidth="16" tileheight="8"`
	for _, c := range []struct {
		attrs        string
		cell, object pt // of cell 2,1, and of a tile object of 6 by 4 at 16,8
	}{
		{`orientation="orthogonal"`, pt{32, 8}, pt{16, 4}},
		{`orientation="isometric"`, pt{32, 12}, pt{37, 8}},
		{`orientation="staggered" staggeraxis="y" staggerindex="odd"`, pt{40, 4}, pt{16, 4}},
		{`orientation="staggered" staggeraxis="y" staggerindex="even"`, pt{32, 4}, pt{16, 4}},
		{`orientation="staggered" staggeraxis="x" staggerindex="even"`, pt{16, 12}, pt{16, 4}},
		{`orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="4"`, pt{40, 6}, pt{16, 4}},
		{`orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="8"`, pt{24, 8}, pt{16, 4}},
		{`orientation="oblique" skewx="4" skewy="1"`, pt{40, 10}, pt{20, 5}},
		{`orientation="hexagonal" tileheight="33" hexsidelength="17"`, pt{40, 25}, pt{16, 4}},
		{`orientation="hexagonal" tilewidth="33" hexsidelength="17" staggeraxis="x"`, pt{50, 8}, pt{16, 4}},
		{`orientation="staggered" tilewidth="17" tileheight="9"`, pt{40, 3}, pt{16, 4}},
	} {
		t.Run(c.attrs, func(t *testing.T) {
			m := parse(t, tmx(c.attrs+size, objects(`<object id="1" gid="1" x="16" y="8" width="6" height="4"/>`)))
			assert.Equal(t, c.cell, m.CellPosition(2, 1))
			assert.Equal(t, c.object, m.TopLeft(m.ObjectByID(1)))
		})
	}
}

func TestTopLeftFollowsTheAlignmentOfTheTileset(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		assert.Equal(t, pt{8, 4}, m.TopLeft(m.Object("oak")))
		assert.Equal(t, pt{8.5, 4}, m.TopLeft(m.Object("door")))
	})
}

func TestDrawingAllocatesNothing(t *testing.T) {
	m := mustLoad(t, os.DirFS("testdata"), "maps/village.tmx")
	var drawn int
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		drawn = 0
		for l := range m.AllLayers() {
			for at := range l.Cells() {
				tile, _ := m.Tile(l.At(at.X, at.Y))
				if !tile.At(time.Second).Source.Empty() && m.CellPosition(at.X, at.Y).X >= 0 {
					drawn++
				}
			}
		}
	}))
	assert.Equal(t, 6, drawn)
}
