package data_test

import (
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/data"
)

func ptr[T any](v T) *T { return &v }

// cave is what testdata/v1/environment.json holds.
func cave() data.Environment {
	return data.Environment{
		AmbientColor: &color.NRGBA{R: 0x20, G: 0x30, B: 0x40, A: 0x80},
		AmbientMode:  data.AmbientGradient,
		Skybox:       ptr("sky/night.png"),
		LightmapMode: data.LightmapDirectional,
		Lightmaps:    []data.Lightmap{{Color: "light/cave.png", Direction: "light/cave_dir.png"}, {Color: "light/entrée.png"}},
		Values: map[string]any{
			"fog": 0.4, "gravity": 10.0, "music": "cave <deep>.ogg", "rain": false, "sun": nil,
			"wind": map[string]any{"gusts": []any{1.0, 2.5}},
		},
	}
}

func TestOverReplacesOnlyWhatIsSet(t *testing.T) {
	for name, set := range map[string]func(*data.Environment){
		"nothing":       func(*data.Environment) {},
		"clear colour":  func(e *data.Environment) { e.AmbientColor = &color.NRGBA{} },
		"ambient mode":  func(e *data.Environment) { e.AmbientMode = data.AmbientFlat },
		"no skybox":     func(e *data.Environment) { e.Skybox = ptr("") },
		"lightmap mode": func(e *data.Environment) { e.LightmapMode = data.LightmapNonDirectional },
		"no lightmaps":  func(e *data.Environment) { e.Lightmaps = []data.Lightmap{} },
		"an old value":  func(e *data.Environment) { e.Values["fog"] = nil },
		"a new value":   func(e *data.Environment) { e.Values["snow"] = true },
	} {
		t.Run(name, func(t *testing.T) {
			top, below, want := data.Environment{Values: map[string]any{}}, cave(), cave()
			set(&top)
			set(&want)
			before := top.Clone()
			assert.Equal(t, want, top.Over(below))
			assert.Equal(t, cave(), below)
			assert.Equal(t, before, top)
			assert.Equal(t, top, top.Over(data.Environment{}))
		})
	}
}

func TestCloneCanBeChangedFreely(t *testing.T) {
	original := cave()
	clone := original.Clone()
	assert.Equal(t, original, clone)
	clone.AmbientColor.R, *clone.Skybox, clone.Lightmaps[0].Color, clone.Values["fog"] = 1, "a", "b", 2
	assert.Equal(t, cave(), original)
}

func TestCloneTellsUnsetFromEmpty(t *testing.T) {
	for _, env := range []data.Environment{{}, {Skybox: ptr(""), Lightmaps: []data.Lightmap{}}} {
		assert.Equal(t, env, env.Clone())
	}
}

func TestTexturesAreSortedAndListedOnce(t *testing.T) {
	env := data.Environment{Skybox: ptr("c"), Lightmaps: []data.Lightmap{{Color: "c", Direction: "a"}, {Color: "b"}}}
	assert.Equal(t, []string{"a", "b", "c"}, env.Textures())
	assert.Empty(t, data.Environment{Skybox: ptr("")}.Textures())
}
