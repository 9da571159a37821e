package manifest_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/data/manifest"
)

func load(name, content string) (*manifest.Manifest, error) {
	return manifest.Load(fstest.MapFS{name: {Data: []byte(content)}}, name)
}

func mustLoad(t *testing.T, content string) *manifest.Manifest {
	t.Helper()
	m, err := load("s.yaml", content)
	require.NoError(t, err, content)
	return m
}

func sample(t testing.TB, ext string) string {
	content, err := os.ReadFile("testdata/v1/scenes" + ext)
	require.NoError(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// assertSample holds content to the same declarations in Go.
func assertSample(t *testing.T, ext, content string) {
	m, err := load("game/scenes"+ext, content)
	require.NoError(t, err)
	assert.Equal(t, []data.Scene{
		{Name: "title", Assets: []string{"game/ui/hud.png", "common/font.ttf"}, Next: []string{"forêt"}},
		{
			Name: "forêt", Type: "level", Map: "game/maps/forest.tmx", Environment: "game/maps/forest.env.json",
			Assets: []string{"game/ui/hud.png", "common/font.ttf", "game/sprites/*.png", "game/music/forest.ogg"},
			With:   []string{"hud"}, Next: []string{"title"},
			Props: map[string]any{
				"lives": 3, "gravity": 9.8, "dark": true, "boss": nil, "caption": "The old forest",
				"spawn": map[string]any{"at": []any{4, 7}},
			},
		},
		{Name: "hud", Persistent: true},
		{Name: "pause", Type: "menu", Modal: true},
	}, m.Scenes)
	assert.Equal(t, []data.Route{
		{From: "title", To: "forêt", Fade: data.Fade{In: time.Second, Out: 2 * time.Second, Style: "iris"}},
		{From: "*", To: "title", Fade: data.Fade{Out: 100 * time.Millisecond}},
		{From: "forêt"},
	}, m.Routes)
	require.NotNil(t, m.Fade.Ease)
	assert.Equal(t, 0.125, m.Fade.Ease(0.25))
	m.Fade.Ease = nil
	assert.Equal(t, data.Fade{In: 300 * time.Millisecond, Out: 500 * time.Millisecond, MinHold: time.Second, Style: "wipe"}, m.Fade)
}

// Games ship such files: neither the samples nor their meaning may change.
func TestVersion1SamplesStillLoad(t *testing.T) {
	assertSample(t, ".yaml", sample(t, ".yaml"))
	assertSample(t, ".json", sample(t, ".json"))
	assertSample(t, ".yml", sample(t, ".json"))
}

func TestFilesAsPeopleSaveThemGiveTheSameResult(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	keys := regexp.MustCompile(`\b(version|fade|in|out|minHold|types|level|scenes|name|assets|next|routes|from)"?:`)
	for name, change := range map[string]func(string) string{
		"byte-order mark": func(s string) string { return "\uFEFF" + s },
		"UTF-16": func(s string) string {
			out := []byte{0xFF, 0xFE}
			for _, r := range s {
				out = append(out, byte(r), byte(r>>8))
			}
			return string(out)
		},
		"upper-case keys":  func(s string) string { return keys.ReplaceAllStringFunc(s, strings.ToUpper) },
		"no final newline": strings.TrimSpace,
		"CRLF":             replace("\n", "\r\n"),
		"trailing spaces":  replace("\n", " \t \n"),
		"empty lines":      replace("\n", strings.Repeat("\n", 12)),
		"tabs after keys":  replace(": ", ":\t"),
		"space before :":   replace(": ", " : "),
		"padded values":    replace(`"title"`, `" title "`, "[title]", "[' title ']", `"ui/hud.png"`, `"ui/hud.png "`),
		"snake case":       replace("minHold", "min_hold"),
		"backslashes":      replace(`"maps/`, `"maps\\`, "maps/", `.\maps\`),
		"decimal commas":   replace("0.5s", "0,5s", "300ms", "0,3s"),
		"no version":       replace("version: 1", "", `"version": 1,`, ""),
		"single values":    replace("[hud]", "hud", "[\n        \"hud\"\n      ]", `"hud"`),
		"yes for true":     replace("modal: true", "modal: Yes", `"modal": true`, `"modal": "yes"`),
	} {
		for _, ext := range []string{".yaml", ".json"} {
			t.Run(name+ext, func(t *testing.T) {
				changed := change(sample(t, ext))
				require.NotEqual(t, sample(t, ext), changed)
				assertSample(t, ext, changed)
			})
		}
	}
}

func TestNamesStayAsTyped(t *testing.T) {
	for _, name := range []string{"01", "no", "true", "1.10", "1e3", "0x1F", "1_000", ".inf", "2024-01-02", "12:30", "森", "Лес 2", "غابة", "🌲", "it's"} {
		m := mustLoad(t, strings.ReplaceAll("scenes:\n- name: N\n  type: N\n  next: N\n- {name: b, next: [N]}", "N", name))
		assert.Equal(t, []data.Scene{
			{Name: name, Type: data.SceneType(name), Next: []string{name}},
			{Name: "b", Next: []string{name}},
		}, m.Scenes)
	}
}

func TestPathsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		`maps\new.tmx`: "maps/new.tmx", `'maps\new.tmx'`: "maps/new.tmx", `"maps\\new.tmx"`: "maps/new.tmx",
		`"for\u00eat.png"`: "forêt.png", `*.png`: "*.png", `**/*.png`: "**/*.png", `my art/a#1.png`: "my art/a#1.png",
	} {
		for _, form := range []string{"P", "[P]", "\n  - P # a comment"} {
			m := mustLoad(t, "scenes:\n- name: a\n  assets: "+strings.Replace(form, "P", typed, 1))
			assert.Equal(t, []string{want}, m.Scenes[0].Assets)
		}
	}
}

func TestDurationsAsPeopleTypeThem(t *testing.T) {
	for typed, ms := range map[string]time.Duration{
		"300ms": 300, "0.3s": 300, "0,3s": 300, "0,300s": 300, ".3s": 300, "300 ms": 300, "0,3 S": 300,
		"300\u00a0ms": 300, "1m 30s": 90_000, "0": 0, "0.0": 0, "": 0,
	} {
		assert.Equal(t, ms*time.Millisecond, mustLoad(t, "fade:\n  in: "+typed).Fade.In, typed)
		assert.Equal(t, data.Fade{In: ms * time.Millisecond, Out: time.Second}, mustLoad(t, "fade: {in: "+typed+", out: 1s}").Fade, typed)
	}
}

func TestEasesHaveTheirCurves(t *testing.T) {
	assert.Nil(t, mustLoad(t, "fade: {ease: linear}").Fade.Ease)
	for name, want := range map[string][2]float64{
		"in": {1. / 16, 9. / 16}, "out": {7. / 16, 15. / 16}, "in-out": {1. / 8, 7. / 8}, "InOut": {1. / 8, 7. / 8},
		"in-cubic": {1. / 64, 27. / 64}, "out-cubic": {37. / 64, 63. / 64}, "in-out-cubic": {1. / 16, 15. / 16},
	} {
		ease := mustLoad(t, "fade: {ease: "+name+"}").Fade.Ease
		assert.Equal(t, []float64{0, want[0], want[1], 1}, []float64{ease(0), ease(0.25), ease(0.75), ease(1)}, name)
	}
}

func TestPropsHaveTheTypesOfGoLiterals(t *testing.T) {
	m := mustLoad(t, `scenes: {name: a, props: {A: 1, a: -1.0, b: 0xE, c: 007, d: no, e: "1", f: ~, g: [], 1: 1e3, h: "x\ny "}}`)
	assert.Equal(t, map[string]any{
		"A": 1, "a": -1.0, "b": 14, "c": "007", "d": "no", "e": "1", "f": nil, "g": []any{}, "1": 1000.0, "h": "x\ny ",
	}, m.Scenes[0].Props)
}

func TestScenesShareNothing(t *testing.T) {
	m := mustLoad(t, "types: {t: {assets: x}}\nscenes:\n- &a {name: a, type: t, props: {k: [1]}}\n- {<<: *a, name: b}")
	m.Scenes[0].Assets[0], m.Scenes[0].Props["k"].([]any)[0] = "changed", 2
	assert.Equal(t, data.Scene{Name: "b", Type: "t", Assets: []string{"x"}, Props: map[string]any{"k": []any{1}}}, m.Scenes[1])
}

func TestTypesThatDifferInCaseStayApart(t *testing.T) {
	m := mustLoad(t, "types: {t: {assets: x}, spare: }\nscenes: [{name: a, type: t}, {name: b, type: T}]")
	assert.Equal(t, []string{"x"}, m.Scenes[0].Assets)
	assert.Empty(t, m.Scenes[1].Assets)
}

func TestPositionsOfScenesAndPaths(t *testing.T) {
	m, err := load("game/s.yaml", sample(t, ".yaml"))
	require.NoError(t, err)
	assert.Equal(t, manifest.Position{File: "game/s.yaml", Line: 11, Column: 11}, m.ScenePosition("forêt"))
	for path, want := range map[string]string{
		"game/maps/forest.tmx": "13:10", "game/sprites/*.png": "15:9", "game/maps/forest.env.json": "19:18",
		"common/font.ttf": "6:34", "game/maps/tiles.png": "11:11",
	} {
		assert.Equal(t, "game/s.yaml:"+want, m.PathPosition("forêt", path).String(), path)
	}
	assert.Zero(t, m.ScenePosition("cave"))
	assert.Zero(t, m.PathPosition("cave", "common/font.ttf"))
}

func TestUnreadableFileIsNotAFault(t *testing.T) {
	fsys := fstest.MapFS{"game/s.yaml": {Data: []byte("version: 1")}}
	for name, want := range map[string]error{"missing.yaml": fs.ErrNotExist, "../s.yaml": fs.ErrInvalid, "": fs.ErrInvalid, "game": fs.ErrInvalid} {
		_, err := manifest.Load(fsys, name)
		assert.ErrorIs(t, err, want, name)
		assert.NotErrorAs(t, err, new(manifest.Faults))
	}
	_, err := manifest.Load(nil, "s.yaml")
	assert.ErrorIs(t, err, fs.ErrInvalid)
	_, err = manifest.Load(fsys, `.\game\s.yaml`)
	assert.NoError(t, err)
}
