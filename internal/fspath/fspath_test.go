package fspath_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/fspath"
)

func TestJoinResolvesFromADirectory(t *testing.T) {
	for name, want := range map[string]string{
		`..\art\a.png`: "art/a.png",
		"./b.png":      "maps/b.png",
		"../../a.png":  "",
		"/a.png":       "",
		"c:a.png":      "",
		"..":           "",
	} {
		got, err := fspath.Join("maps", name)
		assert.Equal(t, want, got, name)
		assert.Equal(t, want == "", err != nil, name)
	}
}

func FuzzJoin(f *testing.F) {
	f.Add("maps", `..\a.png`)
	f.Add(".", "x/../c:/a")
	f.Fuzz(func(t *testing.T, dir, name string) {
		if dir != "." {
			var err error
			if dir, err = fspath.Clean(dir); err != nil {
				return
			}
		}
		clean, err := fspath.Join(dir, name)
		if err != nil {
			require.ErrorIs(t, err, fs.ErrInvalid)
			return
		}
		require.True(t, fs.ValidPath(clean) && !strings.Contains(clean, `\`), clean)
		again, err := fspath.Clean(clean)
		require.NoError(t, err)
		require.Equal(t, clean, again)
		require.True(t, fspath.Match(clean, clean))
	})
}

func TestMayOverlap(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"art/*.png", "art/hero*"}: true, {"art/*.png", "**"}: true, {"**/*.png", "art/a/[ab].png"}: true, {"*/a", "b/*"}: true,
		{"art/*.png", "art/*.ogg"}: false, {"art/*", "maps/**"}: false, {"art/*", "art/*/*"}: false,
		{"a*", "b*"}: false, {"**/*.png", "maps/*.tmx"}: false,
	} {
		assert.Equal(t, want, fspath.MayOverlap(pair[0], pair[1]), pair)
		assert.Equal(t, want, fspath.MayOverlap(pair[1], pair[0]), pair)
	}
}
