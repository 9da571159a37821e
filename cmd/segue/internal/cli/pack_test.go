package cli_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/cmd/segue/internal/cli"
)

type packed struct {
	verdict
	Files, Cooked, Unchanged, Removed int
	SourceBytes, PackBytes            int64
	Skipped, Unmatched                []string
}

// under returns the files, moved into a directory.
func (f files) under(dir string) files {
	moved := files{}
	for name, content := range f {
		moved[dir+"/"+name] = content
	}
	return moved
}

func TestPackReportsWhatItDid(t *testing.T) {
	files{"a.png": picture(64), "b.png": picture(48), "c.txt": "text", "d.psd": "layers", ".git/x": "x"}.under("src").enter(t)

	o := segue("pack", "src", "dist", "--exclude", "*.psd", "--verbatim", "b.png", "--verbatim", "*.gif")
	assert.Zero(t, o.code)
	assert.Regexp(t, `^Packed 3 files into dist: 1 image cooked, 0 unchanged\.\nThe source has \d+ B, and the pack \d+ B\.\n`+
		`Left out: \.git, d\.psd\.\n$`, o.out)
	assert.Equal(t, "warning: the pattern \"*.gif\" matches nothing\n", o.err)

	r := decoded[packed](t, segue("pack", "src", "dist", "--json", "--prefer", "speed", "--prune"))
	assert.Equal(t, []int{4, 2, 1, 2}, []int{r.Files, r.Cooked, r.Unchanged, r.Removed}, "both images are cooked anew")
	assert.EqualValues(t, len(picture(64)+picture(48)+"text"+"layers"), r.SourceBytes)
}

func TestPackShowsProgressOnlyOnATerminal(t *testing.T) {
	files{"src/a.txt": "text"}.enter(t)
	assert.Empty(t, segue("pack", "src", "dist").err)
	var out, errs bytes.Buffer
	require.Zero(t, cli.Main(t.Context(), []string{"pack", "src", "dist"}, cli.Streams{Out: &out, Err: &errs, Interactive: true}))
	assert.Contains(t, errs.String(), "100%  a.txt")
}

func TestPackEndsOnAnInterrupt(t *testing.T) {
	files{"src/a.txt": "text"}.enter(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out, errs bytes.Buffer
	assert.Equal(t, 130, cli.Main(ctx, []string{"pack", "src", "dist"}, cli.Streams{Out: &out, Err: &errs}))
	assert.NoFileExists(t, "dist/segue-pack.json")
}

func TestPackAndItsReadersRefuse(t *testing.T) {
	game().under("src").with(files{"bad/a.png": "<html>", "torn/segue-pack.json": "{"}).enter(t)
	require.Zero(t, segue("pack", "src", "dist").code)
	for want, args := range map[string][]string{
		"missing DIR":                         {"pack", "src"},
		`cannot read SRC "nowhere"`:           {"pack", "nowhere", "dist"},
		"is not a directory":                  {"pack", "src/scenes.yaml", "dist"},
		"the source is itself a pack":         {"pack", "dist", "src"},
		"a folder other than its source":      {"pack", "src", "./src/"},
		"segue: a.png: image: unknown format": {"pack", "bad", "dist"},
		"choose one of size, speed":           {"pack", "src", "dist", "--prefer", "fast"},
		`the pack "dist" has no such file`:    {"check", "dist/scene.yaml"},
		`must lie in the pack "dist"`:         {"check", "dist/scenes.yaml", "--root", "."},
		"is a pack's index":                   {"check", "dist/segue-pack.json"},
		"torn: segue-pack.json: line 1":       {"check", "torn/scenes.yaml"},
	} {
		o := segue(args...)
		assert.Equal(t, 2, o.code, args)
		assert.Contains(t, o.err, want)
	}
}

func TestCheckPlanAndRunWorkOnAPack(t *testing.T) {
	game().under("src/game").enter(t)
	require.Zero(t, segue("pack", "src/game", "flat").code)
	require.Zero(t, segue("pack", "src", "nested").code)
	checked := segue("check", "src/game/scenes.yaml", "--unused")
	require.NoError(t, os.RemoveAll("src"))

	for _, manifest := range []string{"flat/scenes.yaml", "nested/game/scenes.yaml"} {
		o := segue("check", manifest, "--unused")
		assert.Equal(t, checked.code, o.code)
		assert.Equal(t, checked.out, o.out)
		o = segue("plan", manifest, "title", "forest")
		assert.Zero(t, o.code, o.err)
		assert.Contains(t, o.out, "art/tiles.png")
		o = segue("run", manifest, "forest", "cave", "--no-fade", "--fps", "1000")
		assert.Zero(t, o.code, o.err)
	}
}

func TestCheckFindsTheDamagedFilesOfAPack(t *testing.T) {
	game().under("src").enter(t)
	require.Zero(t, segue("pack", "src", "dist", "--verbatim", "hud.png").code)
	stored := func(content string) string { return fmt.Sprintf("dist/files/%x.bin", sha256.Sum256([]byte(content))) }
	require.NoError(t, os.WriteFile(stored(game()["maps/cave.tmx"]), []byte(tileMap("tiles.tsx", "1")), 0o644))
	require.NoError(t, os.WriteFile(stored("tick"), []byte("tock"), 0o644))
	require.NoError(t, os.Remove(stored(picture(2))))

	o := segue("check", "dist/scenes.yaml")
	assert.Equal(t, 1, o.code)
	assert.Regexp(t, `cave\.tmx.*its hash differs`, o.out)
	assert.Regexp(t, `clock\.bin.*its hash differs`, o.out)
	assert.Regexp(t, `hud\.png.*the pack is incomplete`, o.out)
}
