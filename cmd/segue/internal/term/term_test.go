package term_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/cmd/segue/internal/term"
)

func TestTextSpellsOutOnlyWhatCannotBeSeen(t *testing.T) {
	const plain = "forêt \"森\" a\\b \ufffd می\u200cرود"
	for text, want := range map[string]string{plain: plain, "a\x1b\n\t\u009b\u202e\u2028": `a\x1b\n\t\u009b\u202e\u2028`, "a\xffb": `a\xffb`} {
		assert.Equal(t, want, term.Text(text))
	}
}

func TestJSONEscapesWhatCannotBeSeen(t *testing.T) {
	text, err := term.JSON("é<\x7f\U000e0001")
	require.NoError(t, err)
	assert.Equal(t, `"é<\u007f\udb40\udc01"`+"\n", text)
}

func TestBytesUsesTheLargestUnitThatFits(t *testing.T) {
	for n, want := range map[int64]string{0: "0 B", 1023: "1023 B", 1536: "1.5 KiB", 1<<20 - 1: "1.0 MiB", math.MaxInt64: "8.0 EiB"} {
		assert.Equal(t, want, term.Bytes(n))
	}
}

func TestBarDrawsOnlyWhatHasChanged(t *testing.T) {
	var screen strings.Builder
	bar := term.Bar{Out: &screen}
	bar.Clear()
	bar.Show(0.5, "a\x1b")
	bar.Show(0.501, "a\x1b")
	assert.Equal(t, "\r\x1b[K\x1b[?7l[############            ]  50%  a\\x1b\x1b[?7h", screen.String())
}

func TestAPipeIsNoTerminal(t *testing.T) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer r.Close()
	defer w.Close()
	assert.False(t, term.Interactive(w))
}
