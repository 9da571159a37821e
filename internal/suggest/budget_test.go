package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/internal/suggest"
)

func TestABudgetHintsAtTheFirstFaultsOnly(t *testing.T) {
	var b suggest.Budget
	names, hints := slices.Values([]string{"town"}), 0
	for range 100 {
		if b.Hint("twon", names) != "" {
			hints++
		}
	}
	assert.Equal(t, 20, hints)
	b.Refill()
	assert.Equal(t, ` (did you mean "town"?)`, b.Hint("twon", names))
}

func TestABudgetGivesUpOnAnEndlessSearch(t *testing.T) {
	var b suggest.Budget
	name, long := strings.Repeat("a", 200), strings.Repeat("b", 1000)
	assert.Empty(t, b.Nearest(name, func(yield func(string) bool) {
		for c := name + "a"; yield(c); c = long {
			continue
		}
	}))
	assert.False(t, b.Spend())
}
