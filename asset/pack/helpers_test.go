package pack_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/segue/segue/asset/pack"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// files is a tree, by path.
type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (f files) save(t testing.TB, dir string) {
	t.Helper()
	for name, content := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
}

func readAll(t testing.TB, fsys fs.FS) files {
	t.Helper()
	all := files{}
	require.NoError(t, fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fsys, name)
		all[name] = string(content)
		return err
	}))
	return all
}

func write(t testing.TB, dir string, src files, opts pack.WriteOptions) pack.Report {
	t.Helper()
	report, err := pack.Write(t.Context(), dir, src.fs(), opts)
	require.NoError(t, err)
	return report
}

func open(t testing.TB, dir string) fs.FS {
	t.Helper()
	fsys, err := pack.Open(os.DirFS(dir))
	require.NoError(t, err)
	return fsys
}

// stored returns where a pack keeps that content.
func stored(content string) string {
	return fmt.Sprintf("files/%x.bin", sha256.Sum256([]byte(content)))
}

func paint(img draw.Image, at func(x, y int) color.Color) draw.Image {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			img.Set(x, y, at(x, y))
		}
	}
	return img
}

// encode does not compress, so that cooking always gains.
func encode(img image.Image) string {
	var b bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&b, img); err != nil {
		panic(err)
	}
	return b.String()
}

// sprite returns a PNG of a few translucent colours, another for each n.
func sprite(n int) string {
	return encode(paint(image.NewNRGBA(image.Rect(0, 0, 21, 13)), func(x, y int) color.Color {
		return color.NRGBA{uint8(n), uint8(x % 3 * 100), 200, uint8(y % 4 * 85)}
	}))
}

// onScreen returns the pixels that an engine uploads for a file, and its format.
func onScreen(t testing.TB, content string) (*image.RGBA, string) {
	t.Helper()
	img, format, err := image.Decode(bytes.NewReader([]byte(content)))
	require.NoError(t, err)
	rgba := image.NewRGBA(img.Bounds())
	draw.Draw(rgba, rgba.Rect, img, image.Point{}, draw.Src)
	return rgba, format
}
