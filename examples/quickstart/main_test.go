package main

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestTheProgramPlaysToTheCave(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		var out strings.Builder
		require.NoError(t, play(&out, terminal, runtime.Gosched))
		for _, want := range []string{
			"title -> forest", "Unload 1/1", "Preload 3/3",
			`failed: segue: preload "mine": decode art/rails.png`, "recovered: back in the forest",
			"kept, not loaded again: art/hero.png", "Wren reached the cave in 6 steps.",
		} {
			assert.Contains(t, out.String(), want)
		}
		assert.Equal(t, terminal, strings.Contains(out.String(), "\r"))
	}
}
