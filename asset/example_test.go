package asset_test

import (
	"context"
	"fmt"
	"strings"
	"testing/fstest"
	"time"

	"github.com/segue/segue/asset"
)

func Example() {
	cache := asset.New(fstest.MapFS{"text/intro.txt": {Data: []byte("It was dark.")}}, asset.Options{})
	defer cache.Close()

	level := cache.NewScope("level")
	defer level.Release()
	batch := level.Load("text/*.txt")
	for !batch.Finished() { // once a frame, in a game
		cache.Update(4 * time.Millisecond)
	}
	if err := batch.Err(); err != nil {
		fmt.Println(err)
		return
	}
	intro, err := asset.Get[[]byte](level, "text/intro.txt")
	fmt.Println(string(intro), err)
	// Output: It was dark. <nil>
}

// A playlist names other files, which load first and are released after it.
func ExampleLoader() {
	cache := asset.New(fstest.MapFS{
		"cave.list": {Data: []byte("drip.raw wind.raw")},
		"drip.raw":  {Data: []byte{1}},
		"wind.raw":  {Data: []byte{2}},
	}, asset.Options{Workers: asset.Inline})
	defer cache.Close()
	cache.Register(asset.Loader{
		Deps:   func(f asset.File) ([]string, error) { return strings.Fields(string(f.Data)), nil },
		Decode: func(_ context.Context, f asset.File) (any, error) { return strings.Fields(string(f.Data)), nil },
	}, ".list")

	for batch := cache.NewScope("cave").Load("cave.list"); !batch.Finished(); {
		cache.Update(4 * time.Millisecond)
	}
	for _, info := range cache.Resident() {
		fmt.Println(info.Path, info.Holders)
	}
	// Output:
	// cave.list [cave]
	// drip.raw [cave cave.list]
	// wind.raw [cave cave.list]
}
