package data_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
)

// Whatever loads has valid paths, can be saved, and loads back equal.
func FuzzParseEnvironment(f *testing.F) {
	for _, seed := range []string{
		sample(f), "\xFF\xFE{\x00}\x00", `{"skybox": "a\\..\/b", /* c */ "lightmaps": [],} // d`,
		`{"ambientColor": "#123", "values": {"\ud83d\ude00": [-0, 1e21, 12345678901234567000]}}`,
		`{"skybox": "a\u2028b"}`, `{"skybox": "a\u0022b"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		env, err := data.ParseEnvironment(content)
		if err != nil {
			require.Zero(t, env)
			return
		}
		for _, path := range env.Textures() {
			require.True(t, fs.ValidPath(path), path)
		}
		saved, err := data.EncodeEnvironment(env)
		if err != nil {
			require.ErrorContains(t, err, "larger than 1 MiB") // indentation adds to the size
			return
		}
		again, err := data.ParseEnvironment(saved)
		require.NoError(t, err)
		require.Equal(t, env, again)
	})
}
