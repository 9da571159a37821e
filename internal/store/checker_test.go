package store_test

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/store"
)

func TestACheckerKeepsGoingAndTriesEachFileOnce(t *testing.T) {
	r := newRig(t, store.Inline, "a.x", "bad.x gone.x ok.x", "b.x", "bad.x gone.x broken", "c.x", "ok.x steps",
		"bad.x", "broken", "ok.x", "", "ring.x", "ring.x", "plain.txt", "")
	c := r.NewChecker()
	first := c.Survey(request(store.Game, "a.x"))
	assert.Len(t, first.Sizes, 3)
	second := c.Survey(request(store.Game, "*"))
	assert.Len(t, second.Sizes, 4)
	assert.Equal(t, "[open gone.x: file does not exist (needed by b.x) resolve ring.x: dependency cycle: ring.x -> ring.x]", fmt.Sprint(second.Faults))

	assert.Equal(t, []bool{true, false, false}, []bool{c.HasLoader("a.x"), c.HasLoader("plain.txt"), c.HasLoader("gone.x")})

	reports := map[string]error{}
	c.Load(2, func(path string, _ any, err error) { reports[path] = err })
	assert.Equal(t, map[string]error{"bad.x": errBroken, "b.x": errBroken, "ok.x": nil, "c.x": nil}, reports)
	assert.ElementsMatch(t, []string{"a.x", "b.x", "c.x", "bad.x", "ok.x", "ring.x"}, r.calls("decode"))
	assert.Empty(t, r.resident())
}

func TestStoredAsFindsAnotherLetterCaseOnly(t *testing.T) {
	c := newRig(t, store.Inline, "Art/Hero.png", "", "Art/sub/a.png", "", "caf\u00e9.png", "").NewChecker()
	for name, want := range map[string]string{
		"art/hero.png": "Art/Hero.png", "Art/*.PNG": "Art/Hero.png", "art/*/a.png": "Art/*/a.png",
		"Art/none.png": "", "Art/s*": "", "Art/*/b.png": "", "cafe\u0301.png": "",
	} {
		assert.Equal(t, want, c.StoredAs(name), name)
	}
}

func TestReadFileAndReadDirFollowTheCachesRules(t *testing.T) {
	r := newRig(t, store.Inline, "maps/a.tmx", "map")
	content, err := r.ReadFile(`maps\a.tmx`)
	require.NoError(t, err)
	assert.Equal(t, "map", string(content))
	_, err = r.ReadFile("maps/A.tmx")
	assert.EqualError(t, err, "open maps/A.tmx: file does not exist (did you mean maps/a.tmx?)")
	entries, err := r.ReadDir("maps")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	_, err = r.ReadDir("map")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
