package stream_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
	"github.com/segue/segue/transition/stream"
)

// A player walks east through three regions, and waits for any that is not ready.
func Example() {
	m, err := transition.New(transition.Config{Scenes: []data.Scene{
		{Name: "island", Type: "world"}, {Name: "beach"}, {Name: "forest"}, {Name: "peak"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	regions := []stream.Region{
		{Scene: "beach", Bounds: image.Rect(0, 0, 400, 400)},
		{Scene: "forest", Bounds: image.Rect(400, 0, 800, 400)},
		{Scene: "peak", Bounds: image.Rect(800, 0, 1200, 400)},
	}

	var island *stream.Streamer
	player := image.Pt(0, 200)
	err = m.Handlers().Register("world", handlers.Funcs{
		Enter: func(c *handlers.Context) (err error) {
			island, err = stream.Start(c, m, regions, player, stream.Options{LoadWithin: 50, Linger: time.Second / 2})
			return err
		},
		Update: func(*handlers.Visit, time.Duration) error {
			if next := player.Add(image.Pt(2, 0)); island.Ready(image.Rectangle{Min: next, Max: next}) {
				player = next
			}
			island.Focus(player)
			return nil
		},
	})
	if err == nil {
		_, err = m.Change("island")
	}
	entered := events.Subscribe(m.Events(), func(e events.SceneEntered) { fmt.Println("+", e.Scene) })
	exited := events.Subscribe(m.Events(), func(e events.SceneExited) { fmt.Println("-", e.Scene) })
	for err == nil && player.X < 1100 {
		err = m.Update(time.Second / 60)
	}
	entered()
	exited()
	// Output:
	// + island
	// + beach
	// + forest
	// - beach
	// + peak
	// - forest
}
