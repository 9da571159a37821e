package cli_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/cmd/segue/internal/cli"
)

func TestWhatKeepsACommandFromItsJobExitsWith2(t *testing.T) {
	game().enter(t)
	for args, says := range map[string]string{
		"":                                         "Usage:",
		"chek scenes.yaml --json":                  `unknown command "chek" (did you mean "check"?)`,
		"completion zhs":                           `did you mean "zsh"`,
		"help chek":                                `unknown command "chek" (did you mean "check"?)`,
		"help completion zhs":                      `did you mean "zsh"`,
		"check":                                    "missing FILE\nRun 'segue check --help'",
		"check a b":                                `unexpected argument "b"`,
		"check scenes.yaml --nope":                 "unknown flag: --nope",
		"check gone.yaml --json":                   `cannot read the manifest "gone.yaml"`,
		"check maps":                               "is a directory",
		"check scenes.yaml --root maps":            "is not inside --root",
		"check scenes.yaml --root gone":            `--root "gone"`,
		"check scenes.yaml --root hud.png":         "not a directory",
		"check scenes.yaml --start titel":          `did you mean "title"`,
		"check scenes.yaml --ignore x":             "without --unused",
		"check scenes.yaml --unused --ignore [":    "syntax error in pattern",
		"check scenes.yaml --unused --ignore ../x": "leaves",
		"plan scenes.yaml title":                   "missing TO",
		"plan scenes.yaml title forrest":           `no scene "forrest" (did you mean "forest"?)`,
		"plan scenes.yaml title cave --live hub":   `did you mean "hud"`,
		"graph":                                    "missing FILE",
		"graph scenes.yaml --format svg":           "mermaid, dot",
		"run scenes.yaml":                          "missing SCENE...",
		"run scenes.yaml title caev":               `did you mean "cave"`,
		"run scenes.yaml title --fps 0":            "--fps",
		"run scenes.yaml title --budget 4":         "missing unit",
		"run scenes.yaml title --budget 0":         "--budget",
		"run scenes.yaml title --workers -1":       "--workers",
		"run scenes.yaml title --slowest -1":       "--slowest",
		"run scenes.yaml title --loading soon":     "after-unload",

		"run scenes.yaml title --trace ./scenes.yaml":  "would overwrite the manifest",
		"run scenes.yaml title --trace a --report ./a": "both name",
		"run scenes.yaml title --report gone/a.html":   `no directory "gone"`,
		"run scenes.yaml title --report maps":          "not a regular file",
		"run scenes.yaml title --trace -":              "needs a file",
	} {
		o := segue(strings.Fields(args)...)
		assert.Equal(t, []any{2, ""}, []any{o.code, o.out}, args)
		assert.Contains(t, o.err, says, args)
	}
}

func TestHelpOnATopicIsThatOfItsFlag(t *testing.T) {
	for _, topic := range []string{"", "check", "completion zsh"} {
		o := segue(strings.Fields("help " + topic)...)
		assert.Equal(t, segue(strings.Fields(topic+" --help")...), o, topic)
		assert.Contains(t, o.out, "Usage:", topic)
	}
}

func TestAFaultyManifestStopsTheOtherCommands(t *testing.T) {
	files{"scenes.yaml": "scenes: [{name: a, next: b}]"}.enter(t)
	for _, args := range []string{"plan scenes.yaml a a", "graph scenes.yaml", "run scenes.yaml a"} {
		o := segue(strings.Fields(args)...)
		assert.Equal(t, []any{1, ""}, []any{o.code, o.out}, args)
		assert.Regexp(t, `^scenes.yaml:1:26: error: .*unknown scene "b"`, o.err, args)
		if !strings.HasPrefix(args, "graph") {
			assert.Equal(t, []string{"1:26 manifest"}, decoded[verdict](t, segue(strings.Fields(args+" --json")...)).brief())
		}
	}
}

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	game().enter(t)
	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	for _, args := range []string{"check scenes.yaml", "plan scenes.yaml title cave", "graph --stages", "run scenes.yaml title"} {
		assert.Equal(t, 2, cli.Main(t.Context(), strings.Fields(args), cli.Streams{Out: closed, Err: io.Discard}), args)
	}
}

func TestNoControlCharacterReachesTheTerminal(t *testing.T) {
	const name = "a\x1b[2J\u009b\u202e\r\x7fz"
	files{"scenes.yaml": `scenes:
- {name: first, assets: "x*"}
- {name: "a\e[2J\u009b\u202e\r\x7fz", assets: "x*"}
- {name: bad, map: m.tmx}`, "x\u202e": "x", "y\u009b": "y", "m.tmx": tileMap("t\u009b.tsx", "1")}.enter(t)
	for _, args := range [][]string{
		{"check", "scenes.yaml", "--unused"}, {"check", name}, {"check", "--" + name}, {name}, {"check", "scenes.yaml", "--root", name},
		{"plan", "scenes.yaml", "first", name}, {"plan", "scenes.yaml", name, "bad"}, {"run", "scenes.yaml", name, "bad"},
		{"graph", "scenes.yaml"}, {"graph", "scenes.yaml", "--format=dot"},
	} {
		for _, o := range []outcome{segue(args...), segue(append(args, "--json")...)} {
			assert.False(t, strings.ContainsFunc(o.out+o.err, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }), "%q: %#v", args, o)
		}
	}
	assert.Equal(t, name, decoded[planResult](t, segue("plan", "scenes.yaml", "first", name, "--json")).To, "JSON keeps the name exact")
}

func TestCompletion(t *testing.T) {
	files{"scenes.yaml": `scenes: [{name: forest}, {name: fort}, {name: cave}, {name: "f\tx"}, {name: "f$(x)"}]`}.enter(t)
	for args, want := range map[string]string{
		"check s":                     "yaml yml json jsonc :8",
		"run scenes.yaml cave f":      "forest fort :4",
		"plan scenes.yaml cave c":     "cave :4",
		"plan scenes.yaml cave a c":   ":4",
		"check scenes.yaml --start c": "cave :4",
		"check --start c":             ":4",
		"run gone.yaml f":             ":4",
		"graph --format d":            "mermaid dot :4",
	} {
		assert.Equal(t, strings.Fields(want), strings.Fields(segue(strings.Fields("__complete "+args)...).out), args)
	}
	assert.Contains(t, segue("completion", "bash").out, "__start_segue")
}

func TestTheManualHasEveryFlag(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/command.md")
	require.NoError(t, err)
	for _, command := range []string{"check", "plan", "graph", "run"} {
		_, flags, found := strings.Cut(segue(command, "--help").out, "Flags:")
		require.True(t, found)
		for _, word := range strings.Fields(flags) {
			if strings.HasPrefix(word, "--") && word != "--help" {
				assert.True(t, strings.Contains(string(manual), "| `"+word), "%s %s", command, word)
			}
		}
	}
}
