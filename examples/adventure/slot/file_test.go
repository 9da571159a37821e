//go:build !js

package slot_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/examples/adventure/slot"
)

func TestASlotHoldsTheLastSave(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	s := slot.Slot{Name: "game"}
	_, err := s.Load()
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.NoError(t, s.Store([]byte("the first, which is longer")))
	require.NoError(t, s.Store([]byte("the second")))
	saved, err := s.Load()
	require.NoError(t, err)
	assert.Equal(t, "the second", string(saved))
}
