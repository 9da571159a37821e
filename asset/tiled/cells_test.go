package tiled_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/tiled"
)

// form is one way to save cells.
type form struct {
	name, encoding, compression string
	json                        bool
}

func forms() []form {
	all := []form{{name: "tmx elements"}, {name: "tmx csv", encoding: "csv"}, {name: "tmj array", encoding: "csv", json: true}}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		all = append(all, form{"tmx base64 " + c, "base64", c, false}, form{"tmj base64 " + c, "base64", c, true})
	}
	return all
}

type chunk struct {
	area image.Rectangle
	gids []tiled.GID
}

func (f form) data(t testing.TB, gids []tiled.GID) string {
	if f.encoding == "base64" && f.json {
		return `"` + strings.ReplaceAll(pack(t, f.compression, gids...), "/", `\/`) + `"`
	} else if f.encoding == "base64" {
		return "\n   " + pack(t, f.compression, gids...) + "\n  "
	}
	parts := make([]string, len(gids))
	for i, g := range gids {
		parts[i] = fmt.Sprint(g)
		if f.encoding == "" {
			parts[i] = strings.Replace(`<tile gid="`+parts[i]+`"/>`, ` gid="0"`, "", 1)
		}
	}
	switch {
	case f.json:
		return "[" + strings.Join(parts, ", ") + "]"
	case f.encoding == "":
		return strings.Join(parts, "\n")
	}
	return strings.Join(parts, ",")
}

func (f form) finite(t testing.TB, width int, gids ...tiled.GID) string {
	height := len(gids) / width
	if f.json {
		return tmj("", fmt.Sprintf(`{"data":%s,"encoding":%q,"compression":%q,"name":"L","type":"tilelayer","width":%d,"height":%d}`,
			f.data(t, gids), f.encoding, f.compression, width, height))
	}
	return tmx(fmt.Sprintf(`width="%d" height="%d"`, width, height), layer(f.attrs(), f.data(t, gids)))
}

func (f form) attrs() string {
	return fmt.Sprintf("encoding=%q compression=%q", f.encoding, f.compression)
}

func (f form) infinite(t testing.TB, chunks ...chunk) string {
	pattern := `<chunk x="%d" y="%d" width="%d" height="%d">%s</chunk>`
	if f.json {
		pattern = `{"x":%d,"y":%d,"width":%d,"height":%d,"data":%s}`
	}
	var parts []string
	for _, c := range chunks {
		parts = append(parts, fmt.Sprintf(pattern, c.area.Min.X, c.area.Min.Y, c.area.Dx(), c.area.Dy(), f.data(t, c.gids)))
	}
	if f.json {
		return tmj(`"infinite":true,`, fmt.Sprintf(`{"chunks":[%s],"encoding":%q,"compression":%q,"name":"L","type":"tilelayer"}`,
			strings.Join(parts, ","), f.encoding, f.compression))
	}
	return tmx(`infinite="1"`, layer(f.attrs(), strings.Join(parts, "\n")))
}

func TestFlipBitsSurviveOnTilesInEveryEncoding(t *testing.T) {
	var gids []tiled.GID
	for flips := range tiled.GID(16) {
		gids = append(gids, flips<<28|(1+flips%12), flips<<28)
	}
	for _, f := range forms() {
		t.Run(f.name, func(t *testing.T) {
			m := parse(t, f.finite(t, 2, gids...))
			l := m.Layer("L")
			assert.Equal(t, image.Rect(0, 0, 2, 16), l.Bounds)
			for y := range 16 {
				g := l.At(0, y)
				tile, _ := m.Tile(g)
				assert.Equal(t, y%12, tile.ID)
				assert.Equal(t, []bool{y&8 != 0, y&4 != 0, y&2 != 0, y&1 != 0}, []bool{
					g.Has(tiled.FlipHorizontal), g.Has(tiled.FlipVertical), g.Has(tiled.FlipDiagonal), g.Has(tiled.Rotate120),
				})
				assert.Zero(t, l.At(1, y), "an empty cell is 0, whatever flips it was saved with")
				assert.Zero(t, l.At(2, y)|l.At(-1, y)|l.At(0, -1)|l.At(0, 16))
			}
		})
	}
}

func TestFlipBitsSurviveOnObjects(t *testing.T) {
	for flips := range tiled.GID(16) {
		g := flips<<28 | 7
		for _, content := range []string{
			tmx("", objects(fmt.Sprintf(`<object id="1" gid="%d"/>`, g))),
			tmj("", fmt.Sprintf(`{"type":"objectgroup","objects":[{"id":1,"gid":%d}]}`, g)),
		} {
			m := parse(t, content)
			assert.Equal(t, g, m.ObjectByID(1).GID)
			tile, _ := m.Tile(m.ObjectByID(1).GID)
			assert.Equal(t, 6, tile.ID)
		}
	}
}

func TestInfiniteMapsHaveTheRightTilesInEveryEncoding(t *testing.T) {
	const far = 1_000_000_000
	for _, f := range forms() {
		t.Run(f.name, func(t *testing.T) {
			m := parse(t, f.infinite(t,
				chunk{image.Rect(far, far, far+1, far+1), []tiled.GID{9}},
				chunk{image.Rect(0, -2, 2, 0), []tiled.GID{0, 4, 5, 0}},
				chunk{image.Rect(-2, -2, 0, 0), []tiled.GID{1, 2, 0, 3}}))
			l := m.Layer("L")
			assert.True(t, m.Infinite)
			assert.Equal(t, image.Rect(-2, -2, far+1, far+1), l.Bounds)
			assert.Equal(t, "-2,-2=1 -1,-2=2 1,-2=4 -1,-1=3 0,-1=5 1000000000,1000000000=9", cellsOf(l))
			assert.Equal(t, []tiled.GID{3, 9, 0}, []tiled.GID{l.At(-1, -1), l.At(far, far), l.At(5, 5)})
			assert.Empty(t, cellsOf(parse(t, f.infinite(t)).Layer("L")), "Tiled saves an unpainted layer with no chunks")
		})
	}
}

func TestRandomChunksMatchAPlainModel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, f := range forms() {
		want := map[image.Point]tiled.GID{}
		var chunks []chunk
		for _, slot := range rng.Perm(25)[:15] {
			corner := image.Pt(slot%5*4-10+rng.IntN(2), slot/5*4-10+rng.IntN(2))
			c := chunk{area: image.Rectangle{corner, corner.Add(image.Pt(1+rng.IntN(3), 1+rng.IntN(3)))}}
			for i := range c.area.Dx() * c.area.Dy() {
				c.gids = append(c.gids, tiled.GID(1+rng.IntN(12)))
				want[corner.Add(image.Pt(i%c.area.Dx(), i/c.area.Dx()))] = c.gids[i]
			}
			chunks = append(chunks, c)
		}
		l := parse(t, f.infinite(t, chunks...)).Layer("L")
		var inOrder []string
		for y := -12; y < 12; y++ {
			for x := -12; x < 12; x++ {
				g := want[image.Pt(x, y)]
				require.Equal(t, g, l.At(x, y), "%s at %d,%d", f.name, x, y)
				if g != 0 {
					inOrder = append(inOrder, fmt.Sprintf("%d,%d=%d", x, y, g))
				}
			}
		}
		assert.Equal(t, strings.Join(inOrder, " "), cellsOf(l), f.name)
	}
}

func TestCellsWrittenByScriptsLoad(t *testing.T) {
	for _, content := range []string{
		tmj("", `{"type":"tilelayer","name":"L","width":2.0,"height":2.0,"data":[1.0, 0.0, 3, 10.00]}`),
		tmx("", csvLayer(" 1 ,0,\r\n\t3,10,\n")),
	} {
		assert.Equal(t, "0,0=1 0,1=3 1,1=10", cellsOf(parse(t, content).Layer("L")))
	}
}

func TestCellsComeInRenderOrder(t *testing.T) {
	for attrs, want := range map[string]string{
		`renderorder="right-down"`:                                    "1234",
		`renderorder="right-up"`:                                      "3412",
		`renderorder="left-down"`:                                     "2143",
		`renderorder="left-up"`:                                       "4321",
		`renderorder="left-up" orientation="isometric"`:               "1324",
		`renderorder="left-up" orientation="oblique"`:                 "4321",
		`renderorder="left-up" orientation="staggered"`:               "1234",
		`orientation="hexagonal" staggeraxis="x" staggerindex="odd"`:  "1234",
		`orientation="staggered" staggeraxis="x" staggerindex="even"`: "2143",
	} {
		for _, data := range []string{
			"1,2,3,4",
			`<chunk x="1" y="0" width="1" height="2">2,4</chunk><chunk x="0" y="0" width="1" height="2">1,3</chunk>`,
		} {
			got := ""
			for _, g := range parse(t, tmx(attrs, csvLayer(data))).Layer("L").Cells() {
				got += fmt.Sprint(g)
			}
			assert.Equal(t, want, got, attrs)
		}
	}
}
