package manifest_test

import (
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/segue/segue/data/manifest"
)

func ExampleLoad() {
	fsys := fstest.MapFS{"game/scenes.yaml": {Data: []byte(`
version: 1
fade: {in: 300ms, out: 300ms}
types:
  level: {assets: [ui/hud.png]}
scenes:
  - name: title
    next: [forest]
  - name: forest
    type: level
    map: maps/forest.tmx
    assets: [sprites/*.png]
`)}}

	mf, err := manifest.Load(fsys, "game/scenes.yaml")
	if err != nil {
		panic(err)
	}
	forest := mf.Scenes[1]
	fmt.Println(mf.Fade.In, forest.Map, forest.Assets)
	fmt.Println(mf.PathPosition("forest", forest.Map))
	// Output:
	// 300ms game/maps/forest.tmx [game/ui/hud.png game/sprites/*.png]
	// game/scenes.yaml:11:10
}

func ExampleFaults() {
	fsys := fstest.MapFS{"scenes.yaml": {Data: []byte(`fade: {in: 300}
scenes:
  - name: title
    next: [forrest]
  - name: forest
`)}}

	_, err := manifest.Load(fsys, "scenes.yaml")
	var faults manifest.Faults
	if errors.As(err, &faults) {
		for _, f := range faults {
			fmt.Println(f)
		}
	}
	// Output:
	// scenes.yaml:1:12: fade: in: the duration 300 has no unit; add ms or s, as in 300ms or 0.3s
	// scenes.yaml:4:12: scene "title": next: unknown scene "forrest" (did you mean "forest"?)
}
