package tiled_test

import (
	"fmt"
	"image"
	"log"
	"os"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
)

func Example() {
	cache := asset.New(os.DirFS("testdata"), asset.Options{})
	defer cache.Close()
	tiled.Register(cache)

	// A transition.Manager does this for the Map of a scene.
	scope := cache.NewScope("village")
	batch := scope.Load("maps/village.tmx")
	for !batch.Finished() {
		cache.Update(4 * time.Millisecond) // once a frame
	}
	if err := batch.Err(); err != nil {
		fmt.Println(err)
		return
	}

	m, _ := asset.Get[*tiled.Map](scope, "maps/village.tmx")
	for cell, gid := range m.Layer("ground").Cells() {
		tile, _ := m.Tile(gid)
		sheet, _ := asset.Get[image.Image](scope, tile.Image)
		fmt.Println("draw", tile.Source, "of", sheet.Bounds().Size(),
			"at", m.CellPosition(cell.X, cell.Y), "mirrored:", gid.Has(tiled.FlipHorizontal))
	}
	// Output:
	// draw (1,1)-(9,9) of (37,28) at {0 0} mirrored: false
	// draw (10,1)-(18,9) of (37,28) at {8 0} mirrored: false
	// draw (1,10)-(9,18) of (37,28) at {0 8} mirrored: false
	// draw (28,19)-(36,27) of (37,28) at {8 8} mirrored: true
	// draw (8,0)-(16,8) of (16,8) at {16 8} mirrored: false
}

// village returns the map that the other examples look at.
func village() *tiled.Map {
	cache := asset.New(os.DirFS("testdata"), asset.Options{Workers: asset.Inline})
	tiled.Register(cache)
	m, err := load[*tiled.Map](cache, "maps/village.tmx")
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleMap_Object() {
	oak := village().Object("oak")
	fmt.Println(oak.Class, oak.X, oak.Y, oak.Template)
	fmt.Println(oak.Properties.Int("health"), oak.Properties.Bool("burns")) // from its template and its tile
	// Output:
	// plant 20 44 things/oak.tx
	// 9 true
}

func ExampleLayer_At() {
	m := village()
	for x := range 3 {
		tile, _ := m.Tile(m.Layer("ground").At(x, 0))
		fmt.Println(x, tile.Properties.Bool("solid"))
	}
	// Output:
	// 0 false
	// 1 true
	// 2 false
}

func ExampleProperties() {
	p := village().Properties
	fmt.Println(p.Float("gravity"), p.File("music"), p.Class("boss").Int("health"))
	_, set := p["weather"]
	fmt.Println(set)
	// Output:
	// 9.5 audio/village.ogg 40
	// false
}

func ExampleTile_At() {
	water, _ := village().Tile(5)
	fmt.Println(water.At(0).Source, water.At(150*time.Millisecond).Source)
	// Output: (10,10)-(18,18) (19,10)-(27,18)
}
