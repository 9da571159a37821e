//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Build compiles the main package pkg, named as for go build, with the tag e2e.
// It returns the program, which lasts as long as t.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	return build(t, pkg, "program")
}

// BuildWasm is [Build] for the browser.
func BuildWasm(t testing.TB, pkg string) string {
	t.Helper()
	return build(t, pkg, "main.wasm", "GOOS=js", "GOARCH=wasm")
}

func build(t testing.TB, pkg, name string, env ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	cmd := exec.Command("go", "build", "-tags=e2e", "-buildvcs=false", "-o", path, pkg)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go build %s: %v\n%s", pkg, err, out)
	}
	return path
}
