package tiled_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset/tiled"
)

// summary is what expected.json says of one map.
type summary struct {
	Orientation   tiled.Orientation
	Width, Height int
	Layers        []layerSummary
	DependsOn     []string `json:"depends_on"`
}

type layerSummary struct {
	Name           string
	Type           tiled.LayerKind
	Objects, Tiles int
	GIDSum         int `json:"gid_sum"`
}

// TestRealMaps reads the folder that SEGUE_TILED_SAMPLES names: maps as .tmx,
// each also exported as .tmj, and an expected.json that sums them up.
func TestRealMaps(t *testing.T) {
	dir := os.Getenv("SEGUE_TILED_SAMPLES")
	if dir == "" {
		t.Skip("SEGUE_TILED_SAMPLES is not set")
	}
	fsys := os.DirFS(dir)
	file, err := fsys.Open("expected.json")
	require.NoError(t, err)
	defer file.Close()
	var expected map[string]summary
	dec := json.NewDecoder(file)
	dec.DisallowUnknownFields()
	require.NoError(t, dec.Decode(&expected))
	require.NotEmpty(t, expected)
	require.NoError(t, fs.WalkDir(fsys, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".tmx") {
			assert.Contains(t, expected, path)
		}
		return err
	}))

	for path, want := range expected {
		t.Run(path, func(t *testing.T) {
			var dumps []string
			for _, path := range []string{path, strings.TrimSuffix(path, "x") + "j"} {
				c := newCache(t, fsys)
				m, err := load[*tiled.Map](c, path)
				require.NoError(t, err)
				got := summarise(m)
				got.DependsOn = slices.DeleteFunc(resident(c), func(p string) bool { return p == path })
				assert.Equal(t, want, got, path)
				checkSound(t, m)
				dumps = append(dumps, dump(t, m))
			}
			assert.Equal(t, dumps[0], dumps[1])
		})
	}
}

func summarise(m *tiled.Map) summary {
	s := summary{Orientation: m.Orientation, Width: m.Width, Height: m.Height}
	for l := range m.AllLayers() {
		sum := layerSummary{Name: l.Name, Type: l.Kind, Objects: len(l.Objects)}
		for _, g := range l.Cells() {
			sum.Tiles++
			sum.GIDSum += int(g.Bare())
		}
		s.Layers = append(s.Layers, sum)
	}
	return s
}
