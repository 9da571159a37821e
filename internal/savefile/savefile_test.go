package savefile_test

import (
	"bytes"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/savefile"
)

func sample(t testing.TB) []byte {
	content, err := os.ReadFile("testdata/v1/save.json")
	require.NoError(t, err)
	return bytes.TrimSpace(content)
}

func TestTheSampleIsWrittenAsItWasRead(t *testing.T) {
	f, err := savefile.Read(append([]byte("\ufeff\r\n"), sample(t)...))
	require.NoError(t, err)
	written, err := savefile.Write(f)
	require.NoError(t, err)
	assert.Equal(t, string(sample(t)), string(written))
}

func TestEveryBeginningOfASaveIsCutShort(t *testing.T) {
	whole := sample(t)
	for n := 1; n < len(whole); n++ {
		_, err := savefile.Read(whole[:n])
		require.ErrorContains(t, err, "cut short")
	}
	_, err := savefile.Read(append(whole[:50:50], make([]byte, 200)...))
	assert.ErrorContains(t, err, "cut short, after 50 bytes")
}

func TestABadSaveNamesItsCause(t *testing.T) {
	entries := func(n int) string { return strings.Repeat(`{"scene":"a"},`, n-1) + `{"scene":"a"}` }
	for content, want := range map[string]string{
		" ":                                   "empty",
		`[1]`:                                 "not a save",
		`{"stack":[]}`:                        "not a save",
		`{"version":"1"}`:                     `"version" is not 1`,
		"{\"version\":1,\n stack}":            "line 2, column 2",
		`{"version":1}`:                       "a stack has no scene",
		`{"version":1,"stack":{}}`:            `"stack" is not a list`,
		`{"version":1,"stack":[{"scene":1}]}`: `entry 1 of "stack"`,
		`{"version":1,"stack":[{}]}`:          `no "scene"`,
		`{"version":1,"stack":[{"scene":"a"},{"scene":"b","base":true}]}`:                       "not the first",
		`{"version":1,"stack":[` + entries(10_000) + `],"history":[{"stack":[{"scene":"a"}]}]}`: "more than 10000 entries",
		strings.Repeat(" ", 16<<20+1): "larger than 16 MiB",
	} {
		_, err := savefile.Read([]byte(content))
		assert.ErrorContains(t, err, want)
	}
	_, err := savefile.Read([]byte(`{"version":1,"stack":[` + entries(10_000) + `]}`))
	assert.NoError(t, err)
}

func TestNothingIsWrittenThatCannotBeRead(t *testing.T) {
	_, err := savefile.Write(savefile.File{Stack: slices.Repeat([]savefile.Scene{{Name: "a"}}, 10_001)})
	assert.ErrorContains(t, err, "entries")
	_, err = savefile.Write(savefile.File{Stack: []savefile.Scene{{Name: strings.Repeat("a", 16<<20)}}})
	assert.ErrorContains(t, err, "MiB")
}

func TestAPayloadMustSurviveJSONBothWays(t *testing.T) {
	type hidden struct{ gold int }
	type fine struct {
		When    time.Time
		Items   []string `json:",omitempty"`
		Cache   func()   `json:"-"`
		Nothing *int
		Grid    [2]map[int]float64
		hidden
	}
	for want, payload := range map[string]any{
		"":                 &fine{When: time.Now(), Items: []string{}, Cache: func() {}, Grid: [2]map[int]float64{{1: 0.1}}},
		"hidden.gold":      fine{hidden: hidden{5}},
		"[level]":          map[string]any{"level": 3},
		"[0]":              []string{"\xff"},
		"unsupported type": make(chan int),
		"NaN":              math.NaN(),
	} {
		_, err := savefile.Encode(payload, reflect.TypeOf(payload))
		if want == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := savefile.Read(content)
		if err != nil {
			return
		}
		require.NotEmpty(t, file.Stack)
		written, err := savefile.Write(file)
		require.NoError(t, err)
		again, err := savefile.Read(written)
		require.NoError(t, err)
		rewritten, _ := savefile.Write(again)
		require.Equal(t, written, rewritten)
	})
}
