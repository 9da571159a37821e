package scenegraph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/scenegraph"
)

func TestEachCycleNamesTheWithThatClosesIt(t *testing.T) {
	scenes := map[string]*data.Scene{
		"a": {With: []string{"b"}}, "b": {With: []string{"unknown", "c"}}, "c": {With: []string{"c", "b"}},
	}
	for i := range 100 {
		scenes[fmt.Sprint(i)] = &data.Scene{With: []string{fmt.Sprint((i + 1) % 100)}}
	}
	var got []string
	for c := range scenegraph.WithCycles([]string{"a", "b", "0"}, func(name string) *data.Scene { return scenes[name] }) {
		got = append(got, fmt.Sprintf("%s[%d]: %s", c.Scene, c.Index, c.Describe(strings.ToUpper)))
	}
	assert.Equal(t, []string{"c[0]: C -> C", "c[1]: B -> C -> B", "99[0]: 0 -> 1 -> 2 -> 3 -> 4 -> 5 -> … -> 0"}, got)
}
