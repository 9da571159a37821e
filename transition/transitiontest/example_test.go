package transitiontest_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/segue/segue/data"
	"github.com/segue/segue/transition"
	. "github.com/segue/segue/transition/transitiontest"
)

// testInn is the body of a test in a game's own _test.go file.
func testInn(t *testing.T) {
	game := Game{Config: transition.Config{
		FS:     fstest.MapFS{"inn.tmx": {}},
		Scenes: []data.Scene{{Name: "town", Next: []string{"inn"}}, {Name: "inn", Map: "inn.tmx"}},
	}}
	Run(t, game, []Case{
		{Name: "to the inn", From: "town", Do: Do{Change("inn")}, Trace: "-town +inn"},
		{Name: "missing map", From: "town", Do: Do{Missing("inn.tmx"), Change("inn")}, Live: "town", Err: fs.ErrNotExist},
	})
	Explore(t, game, nil)
}

// The rows of testInn need a *testing.T. An action by itself prints as it is written.
func Example() {
	fmt.Println(Change("inn").At(data.Preload, Cancel()))
	// Output: Change("inn").At(data.Preload, Cancel())
}
