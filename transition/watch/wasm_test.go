//go:build wasm

package watch_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/transition"
	"github.com/segue/segue/transition/watch"
)

func TestAsWasmStartSaysWhyNot(t *testing.T) {
	m, err := transition.New(transition.Config{})
	require.NoError(t, err)
	defer m.Close()
	_, err = watch.Start(m, ".", "")
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, "run the game on the desktop")
}
