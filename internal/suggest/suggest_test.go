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
