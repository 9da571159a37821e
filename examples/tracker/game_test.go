package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/tracker"
)

func TestTheTrackerFindsBothFaults(t *testing.T) {
	m, err := newGame()
	require.NoError(t, err)
	defer m.Close()
	tr := tracker.Attach(m, tracker.Options{})

	for m.Current() != "cave" { // by way of the town and the forest
		require.NoError(t, m.Update(tick))
	}
	found := map[string]bool{}
	for _, f := range tr.Findings() {
		found[string(f.Problem)+": "+f.Name] = true
	}
	require.Contains(t, found, "resume too long: wolf pack")
	require.Contains(t, found, "asset reloaded: ui/portrait.png")
}
