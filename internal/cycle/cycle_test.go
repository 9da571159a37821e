package cycle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/internal/cycle"
)

func TestFindYieldsEachClosingEdge(t *testing.T) {
	for name, tc := range map[string]struct {
		graph map[string]string
		want  []string
	}{
		"diamond":        {map[string]string{"a": "b c", "b": "d", "c": "d"}, nil},
		"self":           {map[string]string{"a": "b a"}, []string{"[a] 1"}},
		"below the root": {map[string]string{"a": "b", "b": "c", "c": "d b"}, []string{"[b c] 1"}},
		"two":            {map[string]string{"a": "b c", "b": "a", "c": "a"}, []string{"[a b] 0", "[a c] 0"}},
		"second root":    {map[string]string{"z": "a y", "y": "z"}, []string{"[z y] 0"}},
	} {
		var got []string
		for ring, edge := range cycle.Find([]string{"a", "z", "a"}, func(n string) []string { return strings.Fields(tc.graph[n]) }) {
			got = append(got, fmt.Sprint(ring, edge))
		}
		assert.Equal(t, tc.want, got, name)
	}
}

func TestFindVisitsEachNodeOfALongRingOnceAndCanStop(t *testing.T) {
	const n = 100_000
	calls, longest := 0, 0
	for ring := range cycle.Find([]int{0}, func(i int) []int { calls++; return []int{(i + 1) % n, 0} }) {
		longest = len(ring)
		break
	}
	assert.Equal(t, n, longest)
	assert.Equal(t, n, calls)
}
