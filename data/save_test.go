package data_test

import (
	"image/color"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
)

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func load(t *testing.T, path string) data.Environment {
	env, err := data.ParseEnvironment([]byte(read(t, path)))
	require.NoError(t, err)
	return env
}

func assertAlone(t *testing.T, path string) {
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "no temporary file may be left")
}

func value(v any) data.Environment { return data.Environment{Values: map[string]any{"v": v}} }

func TestSaveWritesTheVersion1Sample(t *testing.T) {
	path := filepath.Join(t.TempDir(), "env.json")
	require.NoError(t, data.SaveEnvironment(path, cave()))
	assert.Equal(t, sample(t), read(t, path))
	assertAlone(t, path)
}

func TestSavedEnvironmentLoadsBack(t *testing.T) {
	empty := data.Environment{AmbientColor: &color.NRGBA{}, Skybox: ptr(""), Lightmaps: []data.Lightmap{}, Values: map[string]any{}}
	opaque := data.Environment{AmbientColor: &color.NRGBA{R: 1, A: 255}}
	for name, tt := range map[string]struct{ saved, want data.Environment }{
		"unset":         {},
		"empty":         {empty, empty},
		"opaque colour": {opaque, opaque},
		"untidy path":   {data.Environment{Skybox: ptr(`.\sky\night.png`)}, data.Environment{Skybox: ptr("sky/night.png")}},
		"Go numbers":    {value([]any{3, uint8(4), float32(0.1)}), value([]any{3.0, 4.0, 0.1})},
		"Go containers": {value(map[data.SceneType][2]int{"a": {1, 2}}), value(map[string]any{"a": []any{1.0, 2.0}})},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "env.json")
			require.NoError(t, data.SaveEnvironment(path, tt.saved))
			assert.Equal(t, tt.want, load(t, path))
		})
	}
}

func TestRefusedSaveLeavesTheOldFile(t *testing.T) {
	cycle := map[string]any{}
	cycle["self"] = cycle
	var shared any
	for range 25 {
		shared = []any{shared, shared, shared}
	}
	for want, env := range map[string]data.Environment{
		`ambientMode: unknown value "x"`:    {AmbientMode: "x"},
		"the path is absolute":              {Skybox: ptr("/a.png")},
		"starts or ends with a space":       {Skybox: ptr("a.png ")},
		"lightmaps[0].color":                {Lightmaps: []data.Lightmap{{Direction: "a.png"}}},
		"values.v: JSON has no NaN":         value(math.NaN()),
		`values.v: "\xff" is not UTF-8`:     value("\xff"),
		"a color.Gray would not load back":  value(color.Gray{}),
		"a map[int]int would not load back": value(map[int]int{}),
		"does not fit a float64":            value(int64(1<<53 + 1)),
		"nested more than 32 deep":          value(cycle),
		"larger than 1 MiB":                 value(shared),
		"which is the limit":                {Skybox: ptr(strings.Repeat("a", 1<<20))},
	} {
		t.Run(want, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "env.json")
			require.NoError(t, data.SaveEnvironment(path, cave()))
			err := data.SaveEnvironment(path, env)
			assert.ErrorContains(t, err, want)
			assert.ErrorContains(t, err, path)
			assert.Equal(t, cave(), load(t, path))
			assertAlone(t, path)
		})
	}
}

func TestSaveNeedsAFileInADirectory(t *testing.T) {
	dir := t.TempDir()
	assert.ErrorIs(t, data.SaveEnvironment(filepath.Join(dir, "missing", "env.json"), cave()), fs.ErrNotExist)
	assert.ErrorContains(t, data.SaveEnvironment(dir, cave()), "regular file")
	assert.ErrorContains(t, data.SaveEnvironment("", cave()), "the path is empty")
}

func TestOneOfSimultaneousSavesWinsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "env.json")
	envs := []data.Environment{cave(), {}, value("a"), value(strings.Repeat("b", 1<<16))}
	var wg sync.WaitGroup
	for _, env := range envs {
		wg.Go(func() { assert.NoError(t, data.SaveEnvironment(path, env)) })
	}
	wg.Wait()
	assert.Contains(t, envs, load(t, path))
	assertAlone(t, path)
}
