package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
)

func TestMain(m *testing.M) {
	// The fuzzing engine leaves its signal handler running.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"))
}

// files maps paths to contents.
type files map[string]string

// over returns testdata with these files added.
func (extra files) over(t testing.TB) fstest.MapFS {
	t.Helper()
	fsys, dir := fstest.MapFS{}, os.DirFS("testdata")
	require.NoError(t, fs.WalkDir(dir, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		fsys[name] = &fstest.MapFile{Data: data}
		return err
	}))
	for name, content := range extra {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func newCache(t testing.TB, fsys fs.FS, extensions ...string) *asset.Cache {
	c := asset.New(fsys, asset.Options{Workers: asset.Inline})
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	tiled.Register(c, extensions...)
	return c
}

func load[T any](c *asset.Cache, path string) (T, error) {
	scope := c.NewScope(path)
	batch := scope.Load(path)
	for !batch.Finished() {
		c.Update(time.Second)
	}
	if err := batch.Err(); err != nil {
		var zero T
		return zero, err
	}
	return asset.Get[T](scope, path)
}

func mustLoad(t testing.TB, fsys fs.FS, path string) *tiled.Map {
	t.Helper()
	m, err := load[*tiled.Map](newCache(t, fsys), path)
	require.NoError(t, err)
	return m
}

// nameFor returns a path that suits the syntax of a map.
func nameFor(content string) string {
	if strings.HasPrefix(content, "{") {
		return "maps/m.tmj"
	}
	return "maps/m.tmx"
}

func parse(t testing.TB, content string) *tiled.Map {
	t.Helper()
	return mustLoad(t, files{nameFor(content): content}.over(t), nameFor(content))
}

func resident(c *asset.Cache) []string {
	var paths []string
	for _, info := range c.Resident() {
		paths = append(paths, info.Path)
	}
	return paths
}

// tmx returns a map of 2 by 2 cells with the twelve tiles of land.tsx. Its
// attrs come first, and so override the others.
func tmx(attrs, body string) string {
	return `<map ` + attrs + ` orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="../sets/land.tsx"/>
` + body + "\n</map>"
}

// tmj is tmx for JSON; keys ends with a comma.
func tmj(keys, layers string) string {
	return `{` + keys + `"type":"map","orientation":"orthogonal","width":2,"height":2,"tilewidth":8,"tileheight":8,
"tilesets":[{"firstgid":1,"source":"../sets/land.tsj"}],
"layers":[` + layers + `]}`
}

func layer(attrs, data string) string {
	return `<layer name="L"><data ` + attrs + `>` + data + `</data></layer>`
}

func csvLayer(data string) string { return layer(`encoding="csv"`, data) }

func objects(body string) string { return `<objectgroup name="L">` + body + `</objectgroup>` }

// pack returns cells as base64, compressed or not.
func pack(t testing.TB, compression string, gids ...tiled.GID) string {
	t.Helper()
	raw := make([]byte, 0, 4*len(gids))
	for _, g := range gids {
		raw = binary.LittleEndian.AppendUint32(raw, uint32(g))
	}
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "":
		return base64.StdEncoding.EncodeToString(raw)
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	default:
		z, err := zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1))
		require.NoError(t, err)
		w = z
	}
	_, err := w.Write(raw)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func cellsOf(l *tiled.Layer) string {
	var all []string
	for at, g := range l.Cells() {
		all = append(all, fmt.Sprintf("%d,%d=%d", at.X, at.Y, g))
	}
	return strings.Join(all, " ")
}

// dump spells out all of a map, but not the extensions of Tiled's files.
func dump(t testing.TB, m *tiled.Map) string {
	t.Helper()
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetIndent("", " ")
	require.NoError(t, enc.Encode(m))
	for l := range m.AllLayers() {
		fmt.Fprintln(&out, l.Name, cellsOf(l))
	}
	for _, s := range m.Tilesets {
		for id, found := 0, 0; found < s.TileCount; id++ {
			if tile, ok := s.Tile(id); ok {
				found++
				tile.Tileset = nil
				require.NoError(t, enc.Encode(tile))
			}
		}
	}
	return regexp.MustCompile(`\.(t[ms]?[xj]|json)"`).ReplaceAllString(out.String(), `"`)
}

// inBothFormats runs check on the village, as XML and as Tiled exported it.
func inBothFormats(t *testing.T, check func(t *testing.T, m *tiled.Map)) {
	for _, name := range []string{"village.tmx", "village.tmj"} {
		t.Run(name, func(t *testing.T) { check(t, mustLoad(t, os.DirFS("testdata"), "maps/"+name)) })
	}
}
