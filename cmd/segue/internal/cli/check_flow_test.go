package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func check(t *testing.T, flags string) checkResult {
	t.Helper()
	return decoded[checkResult](t, segue(strings.Fields("check scenes.yaml --json "+flags)...))
}

func TestCheckWarnsOfScenesThatCannotBeReachedOrLeft(t *testing.T) {
	const rooms = "\nsceneFiles: {maps: rooms/*, on: {exit: a}}"
	for _, c := range []struct{ name, manifest, flags, want string }{
		{"triggers lead on", "scenes: [{name: a, on: {e: b}}, {name: b, on: {e: {if: g, to: a}}}]", "", ""},
		{"from any scene too", "scenes: [{name: a}, {name: b}]\non: {e: a, f: b}", "", ""},
		{"no way out", "scenes: [{name: a, on: {e: b}}, {name: b}]", "", "dead-end b"},
		{"an ending", "scenes: [{name: a, on: {e: b}}, {name: b}]", "--end b", ""},
		{"a modal that never closes", "scenes: [{name: a, on: {e: {add: m}}}, {name: m, modal: true}]", "--end a", "dead-end m"},
		{"a modal that is left to code", "scenes: [{name: a, on: {e: *}}, {name: m, modal: true}]", "", ""},
		{"a game without triggers", "scenes: [{name: a, next: b}, {name: b}]", "", ""},
		{"a fault is not blamed twice", "scenes: [{name: a, on: {e: {too: a}}}]", "", "manifest"},
		{"doors lead to the files", "scenes: [{name: a, on: {e: *}}, {name: b}]" + rooms, "", "unreachable b"},
		{"files with no door", "scenes: [{name: a, on: {e: b}}, {name: b, next: a}]" + rooms, "", "unreachable cave"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files{"scenes.yaml": c.manifest, "rooms/cave.lvl": "x"}.enter(t)
			r := check(t, c.flags)
			var got []string
			for _, p := range r.Problems {
				got = append(got, strings.TrimSpace(p.Code+" "+p.Scene))
			}
			assert.Equal(t, c.want, strings.Join(got, ", "))
			assert.Equal(t, c.want != "manifest", r.OK, "the rest are warnings")
		})
	}
}

func TestEndMustNameAScene(t *testing.T) {
	game().enter(t)
	o := segue("check", "scenes.yaml", "--end", "cav")
	assert.Equal(t, 2, o.code)
	assert.Contains(t, o.err, `--end: scenes.yaml has no scene "cav" (did you mean "cave"?)`)
}
