package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/store"
)

// randomGame does anything that a host may, in any order and between any two steps.
type randomGame struct {
	*rig
	rng      *rand.Rand
	edits    int
	scopes   []*store.Scope
	batches  []*store.Batch
	refresh  *store.Refresh
	reverted bool // some refresh was rolled back
}

const (
	randomFiles = 8
	retainLimit = 120
)

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

func (g *randomGame) path() string { return fmt.Sprint(g.rng.IntN(randomFiles), ".x") }

func (g *randomGame) edit(i int) {
	g.edits++
	words := []string{fmt.Sprint("v", g.edits), pick(g.rng, "", "", "", "", "", "steps", "steps", "big", "broken")}
	for range g.rng.IntN(3) {
		if dep := g.rng.IntN(randomFiles); dep < i || g.rng.IntN(20) == 0 {
			words = append(words, fmt.Sprint(dep, ".x"))
		}
	}
	g.write(fmt.Sprint(i, ".x"), strings.Join(words, " "))
}

func (g *randomGame) act() {
	s, priority := pick(g.rng, g.scopes[max(0, len(g.scopes)-4):]...), store.Precache+store.Priority(g.rng.IntN(4))
	switch n := g.rng.IntN(14); {
	case n < 3:
		if n > 0 {
			s = g.NewScope("s")
			g.scopes = append(g.scopes, s)
		}
		g.batches = append(g.batches, s.Load(store.Request{
			Patterns: [][]string{{pick(g.rng, g.path(), g.path(), "[0-2].x")}}, Late: []string{g.path()},
			Priority: priority, Reach: pick(g.rng, store.All, store.All, store.Early, store.Resolve),
		}))
	case n < 5:
		pick(g.rng, s.Release, s.Retain, s.Retain)()
	case n == 5 && len(g.batches) > 0:
		b := pick(g.rng, g.batches...)
		b.Promote(priority)
		b.SetReach(pick(g.rng, store.All, store.Resolve))
	case n == 6 && g.refresh == nil:
		i := g.rng.IntN(randomFiles)
		g.edit(i)
		g.refresh = g.BeginRefresh([]string{pick(g.rng, fmt.Sprint(i, ".x"), fmt.Sprint(i, ".*"))})
	case n == 6 && g.rng.IntN(8) == 0:
		g.refresh.Rollback()
		g.reverted = true
	case n == 6:
		g.refresh.Commit()
		g.refresh = nil
	case n == 7:
		other, b := g.start(store.Game, g.path())
		_ = g.finish(b)
		s.Swap(other)
		g.scopes = append(g.scopes, other)
	default:
		for range g.rng.IntN(6) {
			pick(g.rng, g.Step, g.Step, g.StepBackground)()
		}
		g.Frame()
	}
}

func (g *randomGame) check() {
	var sums [3]int64
	for _, r := range g.Residents() {
		sums[r.Use] += r.Bytes
	}
	require.Equal(g.t, store.Bytes{Live: sums[0], Precached: sums[1], Retained: sums[2]}, g.Totals().Bytes)
	require.LessOrEqual(g.t, sums[store.Retained], int64(retainLimit))
	for _, s := range g.OpenScopes() {
		for _, path := range s.Paths() {
			if v, err := s.Get(path); err == nil {
				require.Zero(g.t, v.(*value).freed, "a scope holds %s, which was freed", path)
			}
		}
	}
}

func TestRandomHostsLeakNothingAndSeeNoStaleContent(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &randomGame{rig: newRig(t, store.Inline), rng: rand.New(rand.NewPCG(seed, 1))}
			g.scopes = append(g.scopes, g.NewScope("first"))
			g.SetRetainLimit(retainLimit)
			for i := range randomFiles {
				g.edit(i)
			}
			for range 80 {
				g.act()
				g.check()
			}
			for _, b := range g.batches {
				b.SetReach(store.All)
			}
			for _, b := range g.batches {
				if err := g.finish(b); err != nil && !strings.Contains(err.Error(), "cycle") {
					require.True(t, errors.Is(err, errBroken) || errors.Is(err, fs.ErrClosed) && strings.Contains(err.Error(), "released"), err)
				}
			}
			require.Zero(t, g.Totals().Orphans+g.Totals().Spare)
			last, b := g.start(store.Game, "*")
			_ = g.finish(b)
			for _, path := range last.Paths() {
				require.True(t, g.reverted || string(g.fsys[path].Data) == g.text(last, path), "%s is stale", path)
			}
		})
	}
}
