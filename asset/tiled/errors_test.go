package tiled_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
)

type refusal struct{ name, content, want string }

func checkRefusals(t *testing.T, extra files, cases []refusal) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			path := nameFor(c.content)
			extra[path] = c.content
			_, err := load[any](newCache(t, extra.over(t)), path)
			require.ErrorContains(t, err, c.want)
			assert.ErrorContains(t, err, path)
		})
	}
}

func embedded(body string) string {
	return tmx("", `<tileset firstgid="20" name="S" tilewidth="8" tileheight="8">`+body+`</tileset>`+objects(""))
}

func packedLayer(compression, data string) string {
	return layer(`encoding="base64" compression="`+compression+`"`, data)
}

func TestBrokenMapsNameTheFileAndTheCause(t *testing.T) {
	good := csvLayer("1,2,3,4")
	const sheet = `<image source="../art/sky.png"/>`
	property := func(attrs string) string {
		return tmx("", `<properties><property name="p" `+attrs+`/></properties>`+good)
	}
	checkRefusals(t, files{}, []refusal{
		{"empty", " \n", "the file is empty"},
		{"Git LFS pointer", "version https://example.invalid/spec/v1", "neither XML nor a JSON object"},
		{"web page", "<!DOCTYPE html><html><body>Not found</body></html>", `it holds "html"`},
		{"other JSON", `{"name":"x"}`, "JSON with no map, tileset or template"},
		{"tileset as a map", `<tileset tilewidth="1" tileheight="1"/>`, "holds a tileset, but its extension is that of a map"},
		{"Latin-1", tmx("", "<layer name=\"caf\xe9\"/>"), "line 3: the text is not UTF-8"},
		{"merge conflict", tmx("", "<<<<<<< HEAD\n"+good), "line 3: invalid XML"},
		{"crossed tags", tmx("", "<group></layer>"), "<group> is closed by </layer>"},
		{"two XML maps", tmx("", good) + tmx("", good), "more text after the end"},
		{"two JSON maps", tmj("", "") + "{}", "more text after the end"},
		{"JSON syntax", tmj("", `{"type" "group"}`), "line 3: invalid JSON"},
		{"JSON before 1.2", tmj(`"properties":{"a":"b"},`, ""), "before Tiled 1.2"},
		{"layers not an array", tmj(`"layers":5,`, ""), `"layers" must be a JSON array`},
		{"layer not an object", tmj("", "5"), "each layer must be a JSON object"},
		{"no size", `<map orientation="orthogonal"/>`, "line 1: map: width is missing"},
		{"no layers", tmx("", ""), "it has no layers"},
		{"orientation", tmx(`orientation="round"`, good), `orientation "round" is not supported`},
		{"type of layer", tmj("", `{"type":"voxels","name":"L"}`), `layer "L" has the unsupported type "voxels"`},
		{"tile size", tmx(`tilewidth="0"`, good), "tilewidth is 0, but must be a whole number from 1"},
		{"negative size", tmx(`width="-2"`, good), "width is -2"},
		{"decimal comma", tmx("", objects(`<object id="4" x="1,5"/>`)), `line 3: object 4: x "1,5" is not a number`},
		{"NaN", tmx("", objects(`<object x="NaN"/>`)), "is not a number"},
		{"flag", tmx(`infinite="maybe"`, good), `infinite "maybe" is not 0, 1, true or false`},
		{"colour", tmx(`backgroundcolor="red"`, good), `"red" is not #RRGGBB`},
		{"points", tmx("", objects(`<object><polygon points="0,0 1"/></object>`)), `the point "1"`},
		{"int property", property(`type="int" value="1.5"`), `property "p": "1.5" is not a value of type int`},
		{"bool property", property(`type="bool" value="yes"`), "not true or false"},
		{"color property", property(`type="color" value="#12"`), "not #RRGGBB"},

		{"no data", tmx("", `<layer name="L"/>`), `line 3: layer "L": it has no data`},
		{"no JSON data", tmj("", `{"type":"tilelayer"}`), "holds 0 cells"},
		{"null data", tmj("", `{"type":"tilelayer","data":null}`), `"data" must be an array`},
		{"too few cells", tmx("", csvLayer("1,2,3")), "holds 3 cells, but its width and height call for 4"},
		{"too many cells", tmx("", csvLayer("1,2,3,4,5")), "holds 5 cells"},
		{"blank cell", tmx("", csvLayer("1, ,3,4")), "value 2 of the data"},
		{"fraction", tmx("", csvLayer("1,2.05,3,4")), `value 2 of the data, "2.05"`},
		{"negative cell", tmx("", csvLayer("1,2,-3,4")), `value 3 of the data, "-3", is not a tile number; it is number 1 in row 2`},
		{"cell above 32 bits", tmx("", csvLayer("1,2,3,4294967296")), "value 4 of the data"},
		{"encoding", tmx("", layer(`encoding="hex"`, "00")), `encoding "hex" is not supported`},
		{"compression", tmx("", packedLayer("lzma", "AAAA")), `compression "lzma" is not supported`},
		{"base64", tmx("", packedLayer("", "!!!!")), "not base64"},
		{"wrong compression", tmx("", packedLayer("gzip", pack(t, "zlib", 1, 2, 3, 4))), "not gzip"},
		{"short chunk", tmx(`infinite="1"`, csvLayer(`<chunk x="-2" y="4" width="2" height="1">1</chunk>`)), "chunk at (-2,4): the data holds 1"},
		{"chunk without size", tmx(`infinite="1"`, csvLayer(`<chunk x="0" y="0">1</chunk>`)), "width is missing"},
		{"cells beside chunks", tmx(`infinite="1"`, csvLayer(`1<chunk x="0" y="0" width="1" height="1">1</chunk>`)), "outside its chunks"},
		{"overlap", tmx(`infinite="1"`, csvLayer(
			`<chunk x="0" y="0" width="2" height="1">1,2</chunk><chunk x="1" y="0" width="1" height="1">3</chunk>`)), "overlap at (1,0)"},

		{"cell past the sheet", tmx("", csvLayer("1,12,0,13")), `layer "L": cell (1,1): GID 13 would be tile 12 of tileset "land"`},
		{"cell in a gap", tmx("", `<tileset firstgid="5" source="../sets/props.tsx"/>`+csvLayer("1,5,6,12")), `tile 1 of tileset "props"`},
		{"cell with no tileset", strings.Replace(tmx("", good), `firstgid="1"`, `firstgid="3"`, 1), "GID 1 is in none"},
		{"object past the sheet", tmx("", objects(`<object template="../things/oak.tx"/><object id="2" gid="13"/>`)), "object 2: GID 13"},
		{"no firstgid", tmx("", `<tileset source="../sets/props.tsx"/>`+good), "firstgid is missing"},
		{"same firstgid", tmx("", `<tileset firstgid="1" source="../sets/props.tsx"/>`+good), "also has firstgid 1"},
		{"embedded image", embedded(`<image format="png"><data encoding="base64">AAAA</data></image>`), "embedded images are not supported"},
		{"same tile twice", embedded(sheet + `<tile id="0"/><tile id="0"/>`), "already has a tile"},
		{"tile as collision", embedded(sheet + `<tile id="0"><objectgroup><object gid="1"/></objectgroup></tile>`), "cannot be a collision shape"},
		{"absolute path", embedded(`<image source="C:\art\sky.png"/>`), "the path is absolute"},
		{"path outside", embedded(`<image source="../../sky.png"/>`), "line 3: open ../../sky.png: the path leaves"},
		{"template as a tileset", tmx("", `<tileset firstgid="20" source="../things/zone.tx"/>`+good), "things/zone.tx is not a tileset"},
		{"map as its own template", tmx("", objects(`<object template="m.tmx"/>`)), "cycle"},
	})
}

func TestAnEmptyTilesetMayShareItsFirstGID(t *testing.T) {
	extra := files{
		"maps/empty.tsx": `<tileset tilewidth="1" tileheight="1" tilecount="0"/>`,
		"maps/m.tmx": tmx("", `<tileset firstgid="13" source="empty.tsx"/><tileset firstgid="13" source="../sets/props.tsx"/>`+
			csvLayer("13,0,0,0")),
	}
	tile, _ := mustLoad(t, extra.over(t), "maps/m.tmx").Tile(13)
	assert.Equal(t, "art/rock.png", tile.Image)
}

func TestBrokenTemplatesAreNamed(t *testing.T) {
	for want, content := range map[string]string{
		"it has no object":            `<template/>`,
		"needs a tileset":             `<template><object gid="1"/></template>`,
		"cannot use another template": `<template><object template="../things/zone.tx"/></template>`,
		"GID 2 names no tile":         `<template><tileset firstgid="1" source="../sets/props.tsx"/><object gid="2"/></template>`,
	} {
		fsys := files{"maps/t.tx": content, "maps/m.tmx": tmx("", objects(`<object template="t.tx"/>`))}.over(t)
		_, err := load[any](newCache(t, fsys), "maps/m.tmx")
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "maps/t.tx")
	}
}

func TestAMissingDependencyIsNamed(t *testing.T) {
	for _, missing := range []string{"art/sky.png", "art/tree.png", "sets/props.tsx", "things/zone.tx"} {
		fsys := files{}.over(t)
		delete(fsys, missing)
		_, err := load[any](newCache(t, fsys), "maps/village.tmx")
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.ErrorContains(t, err, missing)
	}
}

func TestAFileCutShortAnywhereIsRefused(t *testing.T) {
	fsys := files{}.over(t)
	for _, path := range []string{"things/oak.tx", "things/oak.tj", "sets/props.tsx", "sets/props.tsj"} {
		whole := strings.TrimSpace(string(fsys[path].Data))
		c := newCache(t, fsys)
		for n := range len(whole) {
			fsys[path].Data = []byte(whole[:n])
			_, err := load[any](c, path)
			require.Error(t, err, "%s cut to %d bytes", path, n)
			require.Regexp(t, "cut short|is empty", err.Error(), "%s cut to %d bytes", path, n)
		}
		fsys[path].Data = []byte(whole)
	}
}

func TestDamagedCompressedDataIsRefused(t *testing.T) {
	for _, compression := range []string{"gzip", "zlib", "zstd"} {
		raw, err := base64.StdEncoding.DecodeString(pack(t, compression, 1, 2, 3, 4))
		require.NoError(t, err)
		of := func(data []byte) string {
			return tmx("", packedLayer(compression, base64.StdEncoding.EncodeToString(data)))
		}
		cut := of(raw[:len(raw)-1])
		raw[len(raw)-1]++
		checkRefusals(t, files{}, []refusal{
			{compression + " cut", cut, `layer "L"`},
			{compression + " checksum", of(raw), "damaged"},
			{compression + " short", tmx("", packedLayer(compression, pack(t, compression, 1, 2, 3))), "holds 3 cells"},
		})
	}
}

func TestLimitsRefuseWithoutMuchMemory(t *testing.T) {
	zeros := make([]tiled.GID, 4<<20)
	half := `<layer width="8192" height="4097"><data encoding="csv">1</data></layer>`
	cases := []refusal{
		{"cells in one layer", tmx(`width="8193" height="8192"`, csvLayer("1")), "limit of 67108864 cells"},
		{"cells in all layers", tmx("", half+half), "limit of 67108864 cells"},
		{"cells in narrow layers", tmx(`width="1" height="1048576"`, strings.Repeat(csvLayer("1"), 5)), "limit of 67108864 cells"},
		{"cells in chunks", tmx("", csvLayer(`<chunk x="0" y="0" width="1048576" height="1048576">1</chunk>`)), "limit of 67108864 cells"},
		{"a size with no data", tmx(`width="8192" height="8192"`, packedLayer("zlib", pack(t, "zlib", 1))), "holds 1 cells"},
		{"width", tmx(`width="99999999999999999999"`, csvLayer("1")), "from 0 to 1048576"},
		{"XML nesting", tmx("", strings.Repeat("<group>", 100_000)), "limit of 128 levels"},
		{"JSON nesting", tmj("", strings.Repeat(`{"layers":[`, 100_000)), "limit of 128 levels"},
		{"unknown JSON nesting", tmj(`"x":`+strings.Repeat("[", 100_000), ""), "limit of 128 levels"},
		{"nesting of properties", tmj(`"properties":[{"value":`+strings.Repeat(`{"a":`, 100_000), ""), "limit of 128 levels"},
		{"attributes", tmx(strings.Repeat(`a="" `, 70_000), ""), "limit of 65536 attributes"},
	}
	for _, c := range []string{"gzip", "zlib", "zstd"} {
		cases = append(cases, refusal{c + " bomb", tmx("", packedLayer(c, pack(t, c, zeros...))), "more than the 4 cells"})
	}
	for _, c := range cases {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		checkRefusals(t, files{}, []refusal{c})
		runtime.ReadMemStats(&after)
		limit := uint64(8 << 20)
		if c.name == "zstd bomb" { // its window is allocated, but hardly touched
			limit *= 3
		}
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, limit, c.name)
	}
}

func TestLimitsOnWhatAFileExpandsTo(t *testing.T) {
	var many strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&many, `<property name="p%d"/>`, i)
	}
	checkRefusals(t, files{"maps/t.tx": "<template><object><properties>" + many.String() + "</properties></object></template>"}, []refusal{
		{"points", tmx("", objects(`<object><polygon points="`+strings.Repeat("0,0 ", 2_000_000)+`"/></object>`)), "limit of 2000000"},
		{"inherited properties", tmx("", objects(strings.Repeat(
			`<object template="t.tx"><properties><property name="own"/></properties></object>`, 1000))), "limit of 1048576 properties"},
	})
}

func TestAnOversizedFileIsRefused(t *testing.T) {
	_, err := tiled.MapLoader().Decode(t.Context(), asset.File{Path: "m.tmx", Data: make([]byte, 256<<20+1)})
	assert.ErrorContains(t, err, "limit of 256 MiB")
}

func TestGroupsMayNestFiftyDeep(t *testing.T) {
	for _, content := range []string{
		tmx("", strings.Repeat(`<group offsetx="1">`, 50)+csvLayer("1,2,3,4")+strings.Repeat("</group>", 50)),
		tmj("", strings.Repeat(`{"type":"group","offsetx":1,"layers":[`, 50)+
			`{"type":"tilelayer","name":"L","data":[1,2,3,4]}`+strings.Repeat("]}", 50)),
	} {
		assert.Equal(t, 50.0, parse(t, content).Layer("L").Offset.X)
	}
}
