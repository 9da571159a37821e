package watch_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
	"github.com/segue/segue/transition/watch"
)

func ExampleStart() {
	must := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	dir, err := os.MkdirTemp("", "assets")
	must(err)
	defer os.RemoveAll(dir)
	must(os.WriteFile(filepath.Join(dir, "sign.txt"), []byte("Closed"), 0o644))

	m, err := transition.New(transition.Config{
		FS:     os.DirFS(dir),
		Scenes: []data.Scene{{Name: "shop", Type: "shop", Assets: []string{"sign.txt"}}},
	})
	must(err)
	defer m.Close()
	var sign []byte
	must(m.Handlers().Register("shop", handlers.Funcs{Enter: func(c *handlers.Context) (err error) {
		sign, err = asset.Get[[]byte](c.Assets, "sign.txt")
		return err
	}}))
	stop, err := watch.Start(m, dir, "")
	must(err)
	defer stop()

	playUntil := func(text string) {
		for frames := time.Tick(time.Second / 60); string(sign) != text; <-frames {
			must(m.Update(time.Second / 60))
		}
		fmt.Printf("%s\n", sign)
	}
	_, err = m.Change("shop")
	must(err)
	playUntil("Closed")
	must(os.WriteFile(filepath.Join(dir, "sign.txt"), []byte("Open"), 0o644)) // as an editor would
	playUntil("Open")
	// Output:
	// Closed
	// Open
}
