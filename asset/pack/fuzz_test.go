package pack_test

import (
	"bytes"
	"image"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/pack"
)

// onlyIndex holds an index, and notes what else is asked of it.
type onlyIndex struct {
	content string
	asked   []string
}

func (o *onlyIndex) Open(name string) (fs.File, error) {
	if name != pack.IndexName {
		o.asked = append(o.asked, name)
	}
	return files{pack.IndexName: o.content}.fs().Open(name)
}

func FuzzIndex(f *testing.F) {
	f.Add(readAll(f, samples)["testdata/v1/size/"+pack.IndexName])
	f.Add(indexOf(row("a/b"), row("a.b"), row("a0/c/d")))
	storedName := regexp.MustCompile(`^files/[0-9a-f]{64}\.bin$`)
	f.Fuzz(func(t *testing.T, content string) {
		holder := &onlyIndex{content: content}
		fsys, err := pack.Open(holder)
		if err != nil {
			return
		}
		require.NoError(t, fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
			require.NoError(t, err)
			info, err := fs.Stat(fsys, name)
			require.NoError(t, err)
			require.Equal(t, e.IsDir(), info.IsDir())
			_, err = fs.ReadFile(fsys, name)
			require.Error(t, err)
			return nil
		}))
		for _, name := range holder.asked {
			require.Regexp(t, storedName, name)
		}
	})
}

func FuzzCookedImage(f *testing.F) {
	for name, content := range readAll(f, samples) {
		if strings.HasSuffix(name, ".bin") {
			f.Add([]byte(content))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		header, format, err := image.DecodeConfig(bytes.NewReader(content))
		if err != nil || format != "segue" || header.Width*header.Height > 1<<20 {
			return
		}
		if img, _, err := image.Decode(bytes.NewReader(content)); err == nil {
			require.Equal(t, image.Rect(0, 0, header.Width, header.Height), img.Bounds())
		}
	})
}

// Whatever the ledger says, a run writes a right pack or none, and spares other files.
func FuzzLedger(f *testing.F) {
	const ledger = ".segue-pack-ledger"
	src, first := files{"a.png": sprite(1), "b.txt": "b"}, f.TempDir()
	write(f, first, src, plain)
	want := readAll(f, open(f, first))
	f.Add(readAll(f, os.DirFS(first))[ledger] + "wrote ../notes.txt\n")
	f.Fuzz(func(t *testing.T, content string) {
		dir := t.TempDir()
		files{ledger: content, "notes.txt": "mine"}.save(t, dir)
		if _, err := pack.Write(t.Context(), dir, src.fs(), pack.WriteOptions{Prune: true}); err == nil {
			require.Equal(t, want, readAll(t, open(t, dir)))
		}
		require.Equal(t, "mine", readAll(t, os.DirFS(dir))["notes.txt"])
	})
}
