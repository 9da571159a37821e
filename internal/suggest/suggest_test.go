package suggest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/internal/suggest"
)

func TestNearest(t *testing.T) {
	names := slices.Values([]string{"forest", "cave", "cove", "Höhle", "title"})
	for name, want := range map[string]string{
		"forset": "forest", "FOREST": "forest", "forrest": "forest", "cive": "cave", "hohle": "Höhle", "dungeon": "", "": "",
	} {
		assert.Equal(t, want, suggest.Nearest(name, names), name)
	}
}

func TestAHintSaysWhenOnlyTheStoredAccentsDiffer(t *testing.T) {
	const composed, apart = "\u00e9t\u00e9", "e\u0301te\u0301"
	assert.Equal(t, ` (did you mean "\u00e9t\u00e9"? It looks like "e\u0301te\u0301", but stores its accents in another way)`,
		suggest.Hint(apart, slices.Values([]string{"ete", composed})))
	assert.Contains(t, new(suggest.Budget).Hint(composed, slices.Values([]string{apart})), "stores its accents")
	assert.Equal(t, ` (did you mean "été"?)`, suggest.Hint("éte", slices.Values([]string{composed})))
}
