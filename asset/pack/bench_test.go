package pack_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/pack"
)

// BenchmarkArt loads every PNG under a folder into a new cache, from the folder
// and from a pack of them on the same disk, in turns. Opening the pack counts.
// The folder is SEGUE_TILED_SAMPLES, or else the adventure's.
func BenchmarkArt(b *testing.B) {
	dir := os.Getenv("SEGUE_TILED_SAMPLES")
	if dir == "" {
		dir = "../../examples/adventure/assets"
	}
	art := files{}
	for name, content := range readAll(b, os.DirFS(dir)) {
		if strings.HasSuffix(name, ".png") {
			art[name] = content
		}
	}
	load := func(open func() fs.FS) time.Duration {
		start := time.Now()
		cache := asset.New(open(), asset.Options{Workers: asset.Inline})
		defer cache.Close()
		batch := cache.NewScope("art").Load("**/*.png")
		for !batch.Finished() {
			cache.Update(time.Second)
		}
		require.NoError(b, batch.Err())
		return time.Since(start)
	}
	for _, prefer := range []string{"size", "speed"} {
		b.Run(prefer, func(b *testing.B) {
			packed := b.TempDir()
			report := write(b, packed, art, pack.WriteOptions{Fast: prefer == "speed"})
			var fromPNGs, fromPack time.Duration
			for b.Loop() {
				fromPNGs += load(func() fs.FS { return os.DirFS(dir) })
				fromPack += load(func() fs.FS { return open(b, packed) })
			}
			b.ReportMetric(float64(fromPack)/float64(b.N), "ns/op")
			b.ReportMetric(float64(fromPNGs)/float64(fromPack), "x-faster")
			b.ReportMetric(float64(report.PackBytes)/float64(report.SourceBytes), "x-size")
		})
	}
}

// BenchmarkManyFiles shows how the costs grow with ten times the files.
func BenchmarkManyFiles(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		src, dir := b.TempDir(), b.TempDir()
		for i := range n {
			files{fmt.Sprintf("%d/%d.txt", i/100, i): fmt.Sprint(i % 100)}.save(b, src)
		}
		b.Run(fmt.Sprint("write/", n), func(b *testing.B) {
			for b.Loop() {
				_, err := pack.Write(b.Context(), dir, os.DirFS(src), plain)
				require.NoError(b, err)
			}
		})
		b.Run(fmt.Sprint("open and list/", n), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, fs.WalkDir(open(b, dir), ".", func(_ string, _ fs.DirEntry, err error) error { return err }))
			}
		})
	}
}
