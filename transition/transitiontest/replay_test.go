package transitiontest

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func toTheInn() Case { return Case{Name: "n", From: "town", Do: Do{Change("inn")}} }

func explored(t *testing.T, g Game, c Case) string {
	t.Helper()
	assert.Empty(t, failures(t, func(t testing.TB) { check(t, g, c) }), "the plain row passes")
	return failures(t, func(t testing.TB) { explore(t, g, c) })
}

// recovering is a village with a fallback, whose town does something as it comes back.
func recovering(f func(m *transition.Manager, c *handlers.Context) error) Game {
	g := entering(func(m *transition.Manager, c *handlers.Context) error {
		if c.Data.Stage != data.Recover {
			return nil
		}
		return f(m, c)
	})
	g.Config.Scenes, g.Config.Fallback = append(g.Config.Scenes, data.Scene{Name: "safe"}), "safe"
	return g
}

func TestAFailureOfTheGamesOwnFailsTheReplay(t *testing.T) {
	for name, f := range map[string]func(*transition.Manager, *handlers.Context) error{
		"an error":               func(*transition.Manager, *handlers.Context) error { return errBroken },
		"a panic":                func(*transition.Manager, *handlers.Context) error { panic("my own") },
		"a panic with the cause": func(_ *transition.Manager, c *handlers.Context) error { panic(c.Data.Cause) },
		"joined to the cause":    func(_ *transition.Manager, c *handlers.Context) error { return errors.Join(c.Data.Cause, errBroken) },
		"a missing file":         func(_ *transition.Manager, c *handlers.Context) error { return c.Load("jingle.ogg") },
		"a hang": func(_ *transition.Manager, c *handlers.Context) error {
			c.WaitUntil(func() bool { return false })
			return nil
		},
		"a task": func(_ *transition.Manager, c *handlers.Context) error {
			c.Tasks.Start("ai", func(*coro.Co) error { return errBroken })
			return nil
		},
		"a subscriber": func(m *transition.Manager, _ *handlers.Context) error {
			var cancel func()
			cancel = events.Subscribe(m.Events(), func(events.Finished) { cancel(); panic("my own") })
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := recovering(f)
			found := explored(t, g, toTheInn())
			assert.Contains(t, found, ownFailure)
			assert.Contains(t, found, `Do{Fail("art/bed.bin"), Change("inn"), WantNoOtherFailure(), Heal(), `)
			if name != "a panic with the cause" { // which matches the printed row's Err
				assert.Contains(t, failures(t, func(t testing.TB) {
					check(t, g, Case{From: "town", Do: Do{Fail("art/bed.bin"), Change("inn"), WantNoOtherFailure()}, Err: ErrInjected})
				}), ownFailure, "the pasted row fails alike")
			}
		})
	}
}

func TestAFailureInAReplaysFinalCloseFailsIt(t *testing.T) {
	g := recovering(func(m *transition.Manager, _ *handlers.Context) error {
		events.Subscribe(m.Events(), func(e events.Started) {
			if e.Data.Kind == data.Close {
				panic("my own")
			}
		})
		return nil
	})
	assert.Contains(t, explored(t, g, toTheInn()), "the final Close did: panic: my own")
}

func TestAGameMayPassAnInjectedErrorOn(t *testing.T) {
	for _, format := range []string{"music: %v", "music: %w", "%[2]w: %[1]w"} {
		assert.Empty(t, explored(t, entering(func(_ *transition.Manager, c *handlers.Context) error {
			if c.Scene.Name != "inn" {
				return nil
			}
			if err := c.Load("song.ogg"); err != nil {
				return fmt.Errorf(format, err, errBroken)
			}
			return nil
		}), toTheInn()), format)
	}
}

func TestOneFaultMustLeaveAScene(t *testing.T) {
	g := entering(func(_ *transition.Manager, c *handlers.Context) error {
		return c.Load(map[bool]string{true: "art/bed.bin", false: "song.ogg"}[c.Data.Stage == data.Recover])
	})
	found := explored(t, g, toTheInn())
	assert.Contains(t, found, `one fault left no scene, where "town" was live`)
	assert.Contains(t, found, `Do{Fail("art/bed.bin"), Change("inn"), WantLive("town"), Heal(), Change("town").Succeeds()}`)

	g.Config.Scenes, g.Config.Fallback = append(g.Config.Scenes, data.Scene{Name: "safe"}), "safe"
	assert.Empty(t, explored(t, g, toTheInn()), "a fallback cures it")

	g = entering(func(_ *transition.Manager, c *handlers.Context) error { return c.Data.Cause })
	assert.Contains(t, explored(t, g, toTheInn()), "one fault left no scene", "a recovery that gives up")
}

func TestTwoFailuresMayLeaveNoScene(t *testing.T) {
	Explore(t, flawed(), []Case{
		{Name: "the game's own and a fault", From: "town", Do: Do{Change("cellar")}, Err: errBroken},
	})
	Explore(t, village(nil), []Case{
		{Name: "on purpose", From: "town", Do: Do{Fail("*.OnEnter"), Change("inn")}, Err: transition.ErrNoScene},
		{Name: "the row's fault bars the way back", From: "town", Do: Do{Fail("town.OnEnter"), Change("inn"), Change("town")}, Err: ErrInjected},
	})
}

func TestExploreStrikesWhatWasLoadedAhead(t *testing.T) {
	leaky := func(prefetch int64, start string) Game {
		g := recovering(func(m *transition.Manager, c *handlers.Context) error {
			if failure := (*transition.Error)(nil); errors.As(c.Data.Cause, &failure) && failure.Asset != "" {
				return c.Await(m.Assets().NewScope("jingle").Load("song.ogg"))
			}
			return nil
		})
		setup := g.Setup
		g.Config.Prefetch, g.Config.Timeout = prefetch, time.Second
		g.Setup = func(m *transition.Manager) (err error) {
			if err = setup(m); err == nil && start != "" {
				_, err = m.Change(start)
			}
			return err
		}
		return g
	}
	for name, tc := range map[string]struct {
		game Game
		row  Case
		want string
	}{
		"prefetched in From":   {leaky(1<<20, ""), toTheInn(), `Do: Do{Fail("art/bed.bin"), Change("town"), Change("inn"), `},
		"prefetched in Setup":  {leaky(1<<20, "town"), Case{Do: Do{Change("inn")}}, `Do: Do{Fail("art/bed.bin"), Change("inn"), `},
		"prefetched in an act": {leaky(1<<20, ""), Case{Do: Do{Change("town"), Wait(time.Second), Change("inn")}}, `Change("town"), Wait(1*time.Second), Change("inn"), `},
		"pre-cached":           {leaky(0, ""), Case{From: "town", Do: Do{Precache("inn"), Change("inn")}}, `Do{Fail("art/bed.bin"), Precache("inn"), Change("inn"), `},
	} {
		t.Run(name, func(t *testing.T) {
			found := failures(t, func(t testing.TB) { exploreFrom(t, tc.game, tc.row, len(tc.row.Do)-1) })
			assert.Contains(t, found, "nothing may leak")
			assert.Contains(t, found, tc.want)
		})
	}
}

func TestExploreStrikesRowsThatDoNotWait(t *testing.T) {
	g := entering(func(m *transition.Manager, c *handlers.Context) error {
		if c.Scene.Name != "inn" {
			return nil
		}
		music := m.Assets().NewScope("music")
		if err := c.Await(music.Load("inn.tmx", "song.ogg")); err != nil {
			return err // and music is not released
		}
		c.Cleanup(music.Release)
		return nil
	})
	for name, do := range map[string]Do{
		"Async at the end": {Change("inn").Async(), Change("town").Async(), WantLive("town")},
		"an Async Wait":    {Change("inn").Async(), Wait(time.Second).Async(), Heal(), Change("town")},
		"Async, then idle": {Change("inn").Async(), Change("town")},
	} {
		assert.Contains(t, explored(t, g, Case{From: "town", Do: do}), "nothing may leak", name)
	}
}

func TestExploreStrikesEachOfOverlappingRequests(t *testing.T) {
	g := entering(func(_ *transition.Manager, c *handlers.Context) error {
		if c.Scene.Name == "inn" && errors.Is(c.Data.Cause, transition.ErrCanceled) {
			return fs.ErrInvalid
		}
		return nil
	})
	assert.Contains(t, explored(t, g, Case{From: "town", Do: Do{Change("inn").Async(), Change("town")}}),
		`Change("town").At(data.Unload, Wait(0*time.Second).At(data.Unload, Cancel()))`)
}

func TestACaseWithNoFaultToTryFails(t *testing.T) {
	for _, do := range []Do{nil, {WantLive("town")}} {
		assert.Contains(t, explored(t, village(nil), Case{From: "town", Do: do}), "nothing to explore")
	}
}

func TestARefusalThatOnUpdateReturnsFailsTheReplay(t *testing.T) {
	g := village(func(m *transition.Manager) handlers.Funcs {
		recovered := false
		return handlers.Funcs{
			Enter: func(c *handlers.Context) error { recovered = c.Data.Stage == data.Recover; return nil },
			Update: func(*handlers.Visit, time.Duration) (err error) {
				if recovered && !m.Status().Busy {
					_, err = m.Change("town")
				}
				return err
			},
		}
	})
	g.Config.StrictNext = true
	assert.Regexp(t, ownFailure+".*not listed in Next", explored(t, g, toTheInn()))
}
