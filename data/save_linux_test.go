package data_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
)

func TestSaveKeepsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "env.json")
	require.NoError(t, data.SaveEnvironment(path, cave()))
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		require.NoError(t, os.Chmod(path, mode))
		require.NoError(t, data.SaveEnvironment(path, cave()))
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
	}
}

func TestSaveFollowsLinks(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link.json"), filepath.Join(dir, "target.json")
	require.NoError(t, os.Symlink("target.json", link))
	for _, env := range []data.Environment{cave(), value("the target exists by now")} {
		require.NoError(t, data.SaveEnvironment(link, env))
		assert.Equal(t, env, load(t, target))
	}

	loop := filepath.Join(dir, "loop.json")
	require.NoError(t, os.Symlink(loop, loop))
	assert.ErrorContains(t, data.SaveEnvironment(loop, cave()), "too many symbolic links")
}

// A limit on file size stands for a full disk. It binds a whole process, so
// the save runs in another.
func TestSaveThatFailsPartWayLeavesTheOldFile(t *testing.T) {
	const variable = "SEGUE_TEST_SAVE_PATH"
	if path := os.Getenv(variable); path != "" {
		var old syscall.Rlimit
		require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: old.Max}))
		err := data.SaveEnvironment(path, value(strings.Repeat("a", 1000)))
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old))
		require.ErrorIs(t, err, syscall.EFBIG)
		return
	}
	path := filepath.Join(t.TempDir(), "env.json")
	require.NoError(t, data.SaveEnvironment(path, cave()))
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+path)
	out, err := child.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Contains(t, string(out), "--- PASS")
	assert.Equal(t, cave(), load(t, path))
	assertAlone(t, path)
}
