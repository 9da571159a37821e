package transition_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func TestASaveOfVersion1Opens(t *testing.T) {
	saved, err := os.ReadFile("../internal/savefile/testdata/v1/save.json")
	require.NoError(t, err)
	g := newFlowGame(t, faded).reach("inn")
	hud := g.visit("hud")
	require.NoError(t, g.finish(g.Restore(saved)))
	assert.Equal(t, "shop hud duel", g.live())
	assert.Equal(t, spot{X: 12}, g.visit("shop").Payload)
	assert.NotSame(t, hud, g.visit("hud"), "every scene enters afresh")
	assert.Zero(t, g.room("shop").updates, "a scene under a modal is paused from its first frame")
	assert.Equal(t, 2, g.started)

	require.NoError(t, g.finish(g.Reload()))
	assert.Equal(t, spot{X: 2}, g.visit("shop").Payload)
	g.fireEachFrame("town", "shop")
	assert.Equal(t, []string{"town hud"}, g.walkBack(), "it was saved as village, and the scene before it is gone")
	assert.Equal(t, spot{X: 40}, g.visit("town").Payload)
	g.tick(50)
	assert.Equal(t, "town hud", g.live())
}

func TestRestoreBringsBackWhatWasSaved(t *testing.T) {
	g := newFlowGame(t).reach("a").reach("town", "duel", "note")
	require.NoError(t, g.finish(g.Remove("hud")))
	saved := g.save()
	other := newFlowGame(t)
	require.NoError(t, other.finish(other.Restore(saved)))
	assert.Equal(t, "town duel", other.live(), "With is not expanded, and a modal needs a bookmark")
	assert.Equal(t, string(saved), string(other.save()))
	assert.Equal(t, []string{"a"}, other.walkBack())
}

func TestASaveHoldsTheTargetFromEnterOn(t *testing.T) {
	for stage, want := range map[data.Stage][]string{
		data.FadeIn: {"a"}, data.Unload: {"a"}, data.LoadMap: {"a"}, data.Enter: {"inn hud chat", "a"}, data.FadeOut: {"inn hud chat", "a"},
		data.Recover: {"a"},
	} {
		g, other := newFlowGame(t).reach("a"), newFlowGame(t)
		if stage == data.Recover {
			g.hooks["chat.OnEnter"] = broken
		}
		g.at(stage, func() { other.ask(other.Restore(g.save())) })
		_ = g.finish(g.Change("inn"))
		other.idle()
		assert.Equal(t, want, append([]string{other.live()}, other.walkBack()...), stage)
	}
}

func TestOnExitCanSaveTheGameThatIsClosing(t *testing.T) {
	g := newFlowGame(t).reach("town", "duel")
	want, got := g.save(), []byte(nil)
	g.hooks["town.OnExit"] = func(*handlers.Context) (err error) { got, err = g.Save(); return err }
	require.NoError(t, g.Close())
	assert.Equal(t, string(want), string(got))
	_, err := g.Save()
	assert.ErrorIs(t, err, transition.ErrClosed)
}

func TestWhatCannotBeSavedSaysWhy(t *testing.T) {
	g := newFlowGame(t)
	_, err := g.Save()
	assert.ErrorIs(t, err, transition.ErrNoScene)
	require.NoError(t, g.finish(g.Change("a", transition.WithPayload(1))))
	_, err = g.Save()
	assert.ErrorIs(t, err, transition.ErrPayload)
	assert.ErrorContains(t, err, `scene "a"`)
	assert.ErrorContains(t, err, "handlers.Takes")
}

func TestABadSaveLeavesTheGameUntouched(t *testing.T) {
	for saved, want := range map[string]string{
		`{"version":1,"stack":[{"scene":"to`:                              "cut short",
		`{"version":2,"stack":{}}`:                                        "newer",
		`{"version":1,"stack":[{"scene":"valt"}]}`:                        `unknown scene "valt" (did you mean "vault"?)`,
		`{"version":1,"stack":[{"scene":"town"},{"scene":"village"}]}`:    `scene "town" twice`,
		`{"version":1,"stack":[{"scene":"town","payload":{"X":"left"}}]}`: `scene "town": wrong payload`,
		`{"version":1,"stack":[{"scene":"a","bookmark":1}]}`:              "handlers.Takes",
	} {
		g := newFlowGame(t).reach("a").reach("b")
		_, err := g.Restore([]byte(saved))
		assert.ErrorContains(t, err, want)
		assert.False(t, g.Status().Busy)
		assert.Equal(t, []string{"a"}, g.walkBack())
	}
}

func TestAFailedRestoreKeepsTheScenesAndTheHistory(t *testing.T) {
	saved := newFlowGame(t).reach("c").reach("town", "duel").save()
	g := newFlowGame(t).reach("a").reach("inn")
	g.hooks["duel.OnEnter"] = broken
	assert.ErrorIs(t, g.finish(g.Restore(saved)), errBroken)
	assert.Equal(t, "inn hud chat", g.live())
	assert.Equal(t, []string{"a"}, g.walkBack())
}

type drawn struct{ handlers.Funcs }

type drawnAndMarked struct{ handlers.Funcs }

func (drawnAndMarked) OnBookmark(*handlers.Visit) any { return nil }

func TestAModalIsSavedOnlyIfItTakesBookmarks(t *testing.T) {
	marked := handlers.Funcs{Bookmark: func(*handlers.Visit) any { return nil }}
	for name, c := range map[string]struct {
		handler        handlers.Handler
		entering, live bool
	}{
		"Funcs":                        {handlers.Funcs{}, false, false},
		"embedded Funcs":               {&drawn{}, false, false},
		"Funcs with a Bookmark":        {marked, true, true},
		"the same, embedded":           {drawn{marked}, true, true},
		"a method over embedded Funcs": {drawnAndMarked{}, false, true},
	} {
		g := newFlowGame(t, declare(data.Scene{Name: "menu", Type: "menu", Modal: true})).reach("a")
		require.NoError(t, g.Handlers().Register("menu", c.handler))
		g.at(data.Enter, func() { assert.Equal(t, c.entering, bytes.Contains(g.save(), []byte("menu")), name) })
		require.NoError(t, g.finish(g.Add("menu")))
		assert.Equal(t, c.live, bytes.Contains(g.save(), []byte("menu")), name)
	}
}
