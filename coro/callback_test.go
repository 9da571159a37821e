//go:build e2e && cgo

package coro_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUpdateInACallbackFromCNeverKillsTheProcess(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/callback").CombinedOutput()
	require.NoError(t, err, "%s", out)
	for _, want := range []string{
		`false, main, callback: \[<nil> <nil> <nil>]`,
		`false, callback, main: \[<nil> <nil> <nil>]`,
		`false, callback, callback: \[<nil> <nil> <nil>]`,
		`true, main, callback: \[<nil> coro: .* but was called from .* callback from C.* <nil>]`,
		`true, callback, main: \[<nil> coro: .* callback from C.* but was called from .* <nil>]`,
		`true, callback, callback: \[<nil> <nil> <nil>]`,
	} {
		assert.Regexp(t, want, string(out))
	}
}
