package transition_test

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// lit declares a scene with an environment file, written by data.SaveEnvironment.
func lit(t *testing.T, name string, env data.Environment) func(*transition.Config) {
	path := filepath.Join(t.TempDir(), "env.json")
	require.NoError(t, data.SaveEnvironment(path, env))
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return func(cfg *transition.Config) {
		cfg.FS.(fstest.MapFS)[name+".json"] = &fstest.MapFile{Data: content}
		cfg.Scenes = append(cfg.Scenes, data.Scene{Name: name, Type: "level", Environment: name + ".json"})
	}
}

func sky(path string) data.Environment { return data.Environment{Skybox: &path} }

func TestEnvironmentChangesComeBeforeOnEnterAndBeforeDisposal(t *testing.T) {
	night := sky("c.x")
	night.Lightmaps = []data.Lightmap{{Color: "extra.x", Direction: "font.x"}}
	g := newGame(t, lit(t, "day", sky("b.x")), lit(t, "night", night))
	events.Subscribe(g.Events(), func(e events.EnvironmentChanged) {
		assert.Equal(t, g.Environment(), e.Environment)
		g.note("light", e.Environment.Textures())
	})
	g.reach("day", "hud", "night")
	assert.Equal(t, data.Count{Done: 4, Total: 4}, g.Status().Preloads, "textures are counted")
	require.NoError(t, g.finish(g.Remove("night")))
	assert.Equal(t, []string{
		"light [b.x]", "enter day", "enter hud", "light [c.x extra.x font.x]", "enter night",
		"light [b.x]", "dispose c.x", "dispose extra.x", "dispose font.x",
	}, g.calls("light", "enter", "dispose"))
}

func TestAFailureRestoresTheEnvironment(t *testing.T) {
	g := newGame(t, lit(t, "day", sky("b.x")), lit(t, "night", sky("c.x"))).reach("day")
	g.hooks["night.OnEnter"] = func(*handlers.Context) error {
		assert.Equal(t, sky("c.x"), g.Environment())
		return errBroken
	}
	require.Error(t, g.finish(g.Add("night")))
	assert.Equal(t, sky("b.x"), g.Environment())
	require.Error(t, g.finish(g.Change("night")))
	assert.Equal(t, sky("b.x"), g.Environment())
}

func TestABadEnvironmentFileIsFoundBeforeExit(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 2}`:                       "version",
		`{"version": 1, "ambientMode": "dim"}`: "ambientMode",
		`{"version": 1, "skybox": "gone.png"}`: "gone.png",
	} {
		g := newGame(t, declare(data.Scene{Name: "odd", Environment: "odd.env"}), addFiles("odd.env "+content)).reach("a")
		err := failure(t, g.finish(g.Change("odd")))
		assert.Equal(t, data.FadeIn, err.Stage)
		assert.ErrorContains(t, err, "odd.env")
		assert.ErrorContains(t, err, want)
	}
}

// properties flattens an environment into the properties that it sets.
func properties(env data.Environment) map[string]string {
	set := map[string]string{}
	put := func(name string, isSet bool, value func() any) {
		if isSet {
			set[name] = fmt.Sprint(value())
		}
	}
	put("color", env.AmbientColor != nil, func() any { return *env.AmbientColor })
	put("ambient", env.AmbientMode != "", func() any { return env.AmbientMode })
	put("skybox", env.Skybox != nil, func() any { return *env.Skybox })
	put("mode", env.LightmapMode != "", func() any { return env.LightmapMode })
	put("lightmaps", env.Lightmaps != nil, func() any { return env.Lightmaps })
	for name, value := range env.Values {
		set["value "+name] = fmt.Sprint(value)
	}
	return set
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomEnvironment(rng *rand.Rand) data.Environment {
	env := data.Environment{
		AmbientColor: oneOf(rng, nil, &color.NRGBA{}, &color.NRGBA{R: uint8(rng.Uint32()), A: 255}),
		AmbientMode:  oneOf(rng, "", data.AmbientFlat, data.AmbientSkybox),
		Skybox:       oneOf(rng, nil, nil, sky("").Skybox, sky("a.x").Skybox, sky("b.x").Skybox),
		LightmapMode: oneOf(rng, "", data.LightmapDirectional, data.LightmapNonDirectional),
		Lightmaps:    oneOf(rng, nil, nil, []data.Lightmap{}, []data.Lightmap{{Color: "c.x"}, {Color: "s.x", Direction: "a.x"}}),
		Values:       map[string]any{},
	}
	for range rng.IntN(3) {
		env.Values[oneOf(rng, "fog", "music", "gravity")] = oneOf[any](rng, false, 0.5, "drips")
	}
	return env
}

func TestEnvironmentLayeringMatchesAPlainModel(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		names, sets := []string{"0", "1", "2", "3", "4", "5"}, map[string]map[string]string{}
		var changes []func(*transition.Config)
		for _, name := range names {
			env := randomEnvironment(rng)
			sets[name], changes = properties(env), append(changes, lit(t, name, env))
		}
		g := newGame(t, changes...).reach("empty")
		var announced data.Environment
		events.Subscribe(g.Events(), func(e events.EnvironmentChanged) {
			assert.NotEqual(t, properties(announced), properties(e.Environment), "only changes are announced")
			announced = e.Environment
		})
		for range 200 {
			if scene := oneOf(rng, names...); scene != g.Current() {
				require.NoError(t, g.finish(oneOf(rng, g.Add, g.Add, g.Add, g.Add, g.Remove, g.Remove, g.Remove, g.Change)(scene)))
			}
			want := map[string]string{}
			for _, v := range g.Live() {
				for name, value := range sets[v.Scene.Name] {
					want[name] = value
				}
			}
			require.Equal(t, want, properties(g.Environment()), "seed %d, scenes %s", seed, g.live())
			require.Equal(t, want, properties(announced))
			require.Subset(t, g.resident(), g.Environment().Textures())
		}
	}
}
