package tiled_test

import (
	"context"
	"image"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
)

func TestAMapBringsExactlyTheFilesItNames(t *testing.T) {
	for _, x := range []string{"x", "j"} {
		c := newCache(t, os.DirFS("testdata"))
		_, err := load[*tiled.Map](c, "maps/village.tm"+x)
		require.NoError(t, err)
		assert.Equal(t, []string{
			"art/land.png", "art/rock.png", "art/signs.png", "art/sky.png", "art/tree.png", "maps/village.tm" + x,
			"sets/land.ts" + x, "sets/props.ts" + x, "things/oak.t" + x, "things/zone.t" + x,
		}, resident(c))
	}
}

func TestOnlyRealReferencesAreDependencies(t *testing.T) {
	for name, content := range map[string]string{
		"comment":           tmx("", `<!-- <image source="no.png"/> -->`+objects("")),
		"CDATA":             tmx("", objects(`<object><text><![CDATA[<image source="no.png"/>]]></text></object>`)),
		"attribute's value": tmx("", objects(`<object name=' template="no.tx" >' x="1"/>`)),
		"text":              tmx("", objects(`<object><text> template="no.tx"</text></object>`)),
		"JSON string":       tmj("", `{"type":"objectgroup","name":"\\\"{\"image\":\"no.png\\"}`),
		"JSON member":       tmj(`"properties":[{"name":"p","value":{"layers":{"image":"no.png"}}}],`, `{"type":"group"}`),
	} {
		t.Run(name, func(t *testing.T) { assert.Len(t, parse(t, content).Layers, 1) })
	}
}

func TestReferencesAreFoundHoweverTheyAreSpelt(t *testing.T) {
	const odd = "art/a & b [1] é.png"
	for name, content := range map[string]string{
		"entity":        tmx("", `<imagelayer><image source="../art/a &amp; b [1] &#233;.png"/></imagelayer>`),
		"single quotes": tmx("", "<imagelayer><image\n\ttrans='' source\n=\n'../art/a &amp; b [1] é.png'></image></imagelayer>"),
		"JSON escapes":  tmj("", `{"type":"imagelayer", "im\u0061ge" : "..\/art\\a & b [1] \u00e9.png"}`),
	} {
		t.Run(name, func(t *testing.T) {
			fsys := files{nameFor(content): content}.over(t)
			fsys[odd] = fsys["art/sky.png"]
			assert.Equal(t, tiled.Image{Path: odd, Width: 32, Height: 16}, mustLoad(t, fsys, nameFor(content)).Layers[0].Image)
		})
	}
}

func TestInstancesInheritFromTheirTemplate(t *testing.T) {
	inBothFormats(t, func(t *testing.T, m *tiled.Map) {
		require.Len(t, m.Tilesets, 3, "the map does not list the tileset of oak")
		oak, stump, swapped := m.Object("oak"), m.Object("stump"), m.Object("swapped")
		assert.Equal(t, 22|tiled.FlipHorizontal, oak.GID)
		assert.Equal(t, oak.GID, stump.GID)
		assert.Equal(t, []float64{20, 44, 24, 40, 15}, []float64{oak.X, oak.Y, oak.Width, oak.Height, oak.Rotation})
		assert.Equal(t, []float64{12, 5, 0}, []float64{stump.Width, stump.Height, stump.Rotation})
		assert.Equal(t, []int{9, 2}, []int{oak.Properties.Int("health"), stump.Properties.Int("health")})
		assert.Equal(t, "things/creak.ogg", stump.Properties.File("sound"), "relative to the template")
		assert.Equal(t, "plant", stump.Class)
		assert.True(t, stump.Properties.Bool("burns"))

		assert.Equal(t, tiled.GID(2), swapped.GID)
		assert.Equal(t, "wall", swapped.Class)
		assert.NotContains(t, swapped.Properties, "burns", "that belongs to the tile it replaced")

		zone := m.Object("zone")
		assert.Equal(t, tiled.ShapeEllipse, zone.Shape)
		assert.Equal(t, "trigger", zone.Class)
		assert.Equal(t, []bool{false, true}, []bool{zone.Visible, m.Object("shown").Visible})
	})
}

func TestTheTileOfATemplateIsRenumberedForEachMap(t *testing.T) {
	const props, instance = `source="../sets/props.tsx"/>`, `<object id="1" template="../things/oak.tx"/>`
	cases := []struct {
		path, content string
		want          tiled.GID
	}{
		{"maps/listed.tmx", tmx("", `<tileset firstgid="100" `+props+objects(instance)), 107},
		{"maps/unlisted.tmx", tmx("", objects(instance)), 20},
		{"maps/grown.tmx", tmx("", `<tileset firstgid="13" `+props+`<tileset firstgid="14" source="../sets/land.tsj"/>`+objects(instance)), 33},
		{"maps/bare.tmx", `<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">` + objects(instance) + `</map>`, 8},
	}
	extra := files{}
	for _, c := range cases {
		extra[c.path] = c.content
	}
	cache := newCache(t, extra.over(t))
	template, err := load[*tiled.Template](cache, "things/oak.tx")
	require.NoError(t, err)
	assert.Equal(t, "plant", template.Object.Class)
	for _, c := range cases {
		m, err := load[*tiled.Map](cache, c.path)
		require.NoError(t, err)
		assert.Equal(t, c.want|tiled.FlipHorizontal, m.ObjectByID(1).GID, c.path)
		tile, _ := m.Tile(c.want)
		assert.Equal(t, "art/tree.png", tile.Image, c.path)
		assert.Same(t, template.Tile.Tileset, tile.Tileset, "one tileset serves all")
		assert.Equal(t, 1, tile.Properties.Int("health"), "inheriting changes nothing that is shared")
	}
}

func TestACollisionShapeMayUseATemplate(t *testing.T) {
	const body = `tilewidth="8" tileheight="8"><image source="../art/sky.png"/>
<tile id="0"><objectgroup><object template="../things/zone.tj"/></objectgroup></tile></tileset>`
	for _, tileset := range []string{`source="s.tsx"/>`, body} {
		content := tmx("", `<tileset firstgid="20" `+tileset+objects(""))
		tile, _ := mustLoad(t, files{"maps/m.tmx": content, "maps/s.tsx": "<tileset " + body}.over(t), "maps/m.tmx").Tile(20)
		require.Len(t, tile.Collision, 1)
		assert.Equal(t, tiled.ShapeEllipse, tile.Collision[0].Shape)
	}
}

func TestSizesThatAFileLeavesOutComeFromTheImage(t *testing.T) {
	m := parse(t, tmx("", `
<tileset firstgid="20" tilewidth="8" tileheight="8" margin="1" spacing="1"><image source="../art/land.png"/></tileset>
<tileset firstgid="40" tilewidth="8" tileheight="8"><tile id="0"><image source="../art/tree.png"/></tile>
<tile id="1" x="2" width="5"><image source="../art/tree.png"/></tile></tileset>`+
		csvLayer("31,40,0,0")))
	last, _ := m.Tile(31)
	assert.Equal(t, image.Rect(28, 19, 36, 27), last.Source)
	assert.Equal(t, []int{4, 12}, []int{last.Tileset.Columns, last.Tileset.TileCount})
	tree, _ := m.Tile(40)
	assert.Equal(t, image.Rect(0, 0, 12, 20), tree.Source)
	trunk, _ := m.Tile(41)
	assert.Equal(t, image.Rect(2, 0, 7, 20), trunk.Source)
}

func TestImagesMayLoadAsAnyType(t *testing.T) {
	c := newCache(t, files{"s.tsx": `<tileset tilewidth="8" tileheight="8"><image source="art/sky.png"/></tileset>`}.over(t))
	c.Register(asset.Loader{Decode: func(context.Context, asset.File) (any, error) { return 42, nil }}, ".png")
	m, err := load[*tiled.Map](c, "maps/village.tmj")
	require.NoError(t, err)
	tile, _ := m.Tile(2)
	assert.Equal(t, image.Rect(10, 1, 18, 9), tile.Source)
	_, err = load[*tiled.Tileset](c, "s.tsx")
	assert.ErrorContains(t, err, "the size of art/sky.png is not stated")
}

func TestFilesSavedOnWindowsLoadAlike(t *testing.T) {
	wide := func(bigEndian bool) func(string, string) string {
		return func(_, s string) string {
			var out []byte
			for _, u := range utf16.Encode([]rune("\ufeff" + strings.Replace(s, "UTF-8", "UTF-16", 1))) {
				if bigEndian {
					u = u<<8 | u>>8
				}
				out = append(out, byte(u), byte(u>>8))
			}
			return string(out)
		}
	}
	for name, change := range map[string]func(path, content string) string{
		"byte-order mark": func(_, s string) string { return "\ufeff" + s },
		"CRLF":            func(_, s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16 LE":       wide(false),
		"UTF-16 BE":       wide(true),
		"backslashes": func(path, s string) string {
			sep := `\`
			if strings.HasSuffix(path, "j") {
				s, sep = strings.ReplaceAll(s, `\/`, "/"), `\\`
			}
			for _, dir := range []string{"art", "sets", "things"} {
				s = strings.ReplaceAll(s, "../"+dir+"/", ".."+sep+dir+sep)
			}
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := files{}.over(t)
			for path, file := range fsys {
				if !strings.HasSuffix(path, ".png") {
					file.Data = []byte(change(path, string(file.Data)))
				}
			}
			inBothFormats(t, func(t *testing.T, want *tiled.Map) {
				assert.Equal(t, dump(t, want), dump(t, mustLoad(t, fsys, want.Path)))
			})
		})
	}
}

// asPlainJSON returns testdata with Tiled's JSON files renamed to .json.
func asPlainJSON(t *testing.T, extra files) fs.FS {
	rename := strings.NewReplacer(".tmj", ".json", ".tsj", ".json", ".tj", ".json")
	for path, file := range (files{}).over(t) {
		if strings.HasSuffix(path, "j") {
			extra[rename.Replace(path)] = rename.Replace(string(file.Data))
		}
	}
	return extra.over(t)
}

func TestPlainJSONLoadsOnceItsExtensionIsNamed(t *testing.T) {
	own := files{
		"items.json": `{"type":"map","image":"no.png","layers":[{"image":"no.png"}]}`,
		"list.json":  `[1, 2]`,
		"notes.json": "// not even JSON",
		"ui.xml":     `<map><image source="no.png"/></map>`,
	}
	extra := files{"maps/m.xml": tmx("", csvLayer("1,2,3,4")), "cut.json": `{"compressionlevel":-1,"layers":[{"da`}
	for path, content := range own {
		extra[path] = content
	}
	c := newCache(t, asPlainJSON(t, extra), ".json", ".xml")
	m, err := load[*tiled.Map](c, "maps/village.json")
	require.NoError(t, err)
	assert.Equal(t, dump(t, mustLoad(t, os.DirFS("testdata"), "maps/village.tmx")), dump(t, m))
	_, err = load[*tiled.Map](c, "maps/m.xml")
	require.NoError(t, err)
	for path, content := range own {
		data, err := load[[]byte](c, path)
		require.NoError(t, err)
		assert.Equal(t, content, string(data), "a game's own file stays as it is")
	}
	_, err = load[any](c, "cut.json")
	assert.ErrorContains(t, err, "cut short")
}

func TestPlainJSONSaysHowToEnableIt(t *testing.T) {
	const advice = `tiled.Register(cache, ".json")`
	c := newCache(t, asPlainJSON(t, files{
		"maps/a.tmx": tmx("", `<tileset firstgid="20" source="../sets/props.json"/>`+objects("")),
		"maps/b.tmx": tmx("", objects(`<object template="../things/oak.json"/>`)),
	}))
	for path, culprit := range map[string]string{"maps/a.tmx": "sets/props.json", "maps/b.tmx": "things/oak.json"} {
		_, err := load[any](c, path)
		assert.ErrorContains(t, err, culprit)
		assert.ErrorContains(t, err, advice)
	}
	raw, err := load[any](c, "maps/village.json")
	require.NoError(t, err)
	_, err = tiled.AsMap(raw)
	assert.ErrorContains(t, err, advice)
}

func TestAsMapExplainsOtherValues(t *testing.T) {
	for want, value := range map[string]any{
		"set the scene's Map":       nil,
		"not a map saved by Tiled":  []byte("{}"),
		"loads as a *tiled.Tileset": &tiled.Tileset{},
	} {
		_, err := tiled.AsMap(value)
		assert.ErrorContains(t, err, want)
	}
}

func TestMapsLoadTogetherOnWorkersAndLeaveNothingBehind(t *testing.T) {
	extra := files{}
	for _, f := range forms() {
		extra["maps/"+f.name+".tmx"] = f.finite(t, 2, 1, 2, 3, 4)
	}
	c := asset.New(extra.over(t), asset.Options{Workers: 4})
	tiled.Register(c)
	scope := c.NewScope("all")
	batch := scope.Load("maps/*.tm?")
	for !batch.Finished() {
		c.Update(time.Second)
		runtime.Gosched()
	}
	require.NoError(t, batch.Err())
	for path := range extra {
		m, err := asset.Get[*tiled.Map](scope, path)
		require.NoError(t, err)
		assert.Equal(t, "0,0=1 1,0=2 0,1=3 1,1=4", cellsOf(m.Layer("L")))
	}
	scope.Release()
	c.Update(time.Hour)
	assert.Empty(t, resident(c))
	require.NoError(t, c.Close())
}
