package pack_test

import (
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/pack"
)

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
