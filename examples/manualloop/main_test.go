package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// recorder keeps the engine's calls, and those made off a locked thread.
type recorder struct{ calls, strays []string }

func (r *recorder) Write(p []byte) (int, error) {
	call := strings.TrimSpace(string(p))
	r.calls = append(r.calls, call)
	header := make([]byte, 100)
	if !strings.Contains(string(header[:runtime.Stack(header, false)]), "locked to thread") {
		r.strays = append(r.strays, call)
	}
	return len(p), nil
}

func TestTheEngineIsCalledInOrderOnTheLoopsThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var r recorder
	require.NoError(t, play(&engine{out: &r, vsync: runtime.Gosched}))

	assert.Empty(t, r.strays)
	assert.Contains(t, r.calls, "frame: town.png hero.png")
	assert.Contains(t, r.calls, "frame: cave.png hero.png")
	calls := slices.DeleteFunc(r.calls, func(call string) bool { return strings.HasPrefix(call, "frame:") })
	require.Len(t, calls, 12)
	slices.Sort(calls[1:3]) // workers decode in any order
	slices.Sort(calls[9:11])
	assert.Equal(t, []string{
		"open window", "upload hero.png (64,64)", "upload town.png (64,64)", "title: town",
		"title: leaving town", "free town.png", "upload cave.png (64,64)", "title: cave",
		"title: leaving cave", "free cave.png", "free hero.png", "close window",
	}, calls)
}
