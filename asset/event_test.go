package asset_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
)

func TestObserveTellsWhatHappensToAssets(t *testing.T) {
	c, _ := newCache(t, files("a.x", "b.x", "b.x", "", "fails.x", "", "dropped.x", ""), asset.Inline)
	var heard []string
	c.Observe(func(e asset.Event) {
		heard = append(heard, fmt.Sprint(e.Kind, " ", e.Path, " ", e.Bytes, " ", e.Err, " ", c.Usage().Live))
	})
	calls := 0
	var cancel func()
	cancel = c.Observe(func(asset.Event) { calls++; cancel() })
	dropped := c.NewScope("dropped")
	dropped.Load("dropped.x")
	dropped.Release()
	require.Error(t, load(t, c, c.NewScope("s"), "a.x", "fails.x"))
	require.NoError(t, c.Close())
	assert.Equal(t, []string{
		"failed fails.x 0 decode fails.x: broken 0", "loaded b.x 0 <nil> 0", "loaded a.x 3 <nil> 3",
		"disposed a.x 3 <nil> 0", "disposed b.x 0 <nil> 0",
	}, heard)
	assert.Equal(t, 1, calls)
}

func TestAnObserversPanicStopsNothing(t *testing.T) {
	c := asset.New(files("a", ""), asset.Options{Workers: asset.Inline})
	c.Observe(func(asset.Event) { panic(errBroken) })
	require.NoError(t, load(t, c, c.NewScope("s"), "a"))
	assert.ErrorIs(t, c.Close(), errBroken)
}

func TestWorkIsToldApartFromWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := newCache(t, slowFS{files("900ms.d", "", "30ms.d", ""), 5 * time.Millisecond}, asset.Inline)
		c.Register(asset.Loader{Decode: func(_ context.Context, f asset.File) (any, error) {
			d, err := time.ParseDuration(f.Path[:len(f.Path)-2])
			time.Sleep(d)
			return d, err
		}}, ".d")
		var last asset.Event
		c.Observe(func(e asset.Event) { last = e })
		require.NoError(t, load(t, c, c.NewScope("s"), "900ms.d", "30ms.d"))
		assert.Equal(t, 30*time.Millisecond, last.Decode)
		assert.Equal(t, 10*time.Millisecond, last.Read, "one open to probe, and one to read")
		assert.Greater(t, last.Wait, 900*time.Millisecond)
		assert.Equal(t, 35*time.Millisecond, c.Resident()[0].Work)
	})
}
