package handlers_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

type Level struct{ handlers.Base }

func (*Level) OnEnter(c *handlers.Context) error {
	greeting, err := asset.Get[[]byte](c.Assets, "greeting.txt")
	if err != nil {
		return err
	}
	fmt.Printf("%s %s\n", greeting, c.Scene.Name)
	c.Cleanup(func() { fmt.Println("tidying up the", c.Scene.Name) })
	for spawned := range 100 {
		c.Report(spawned, 100) // moves the progress bar
		c.Checkpoint()         // goes on next frame if this one's budget is spent
	}
	return nil
}

func Example() {
	m, err := transition.New(transition.Config{
		FS:     fstest.MapFS{"greeting.txt": {Data: []byte("welcome to the")}},
		Scenes: []data.Scene{{Name: "cave", Type: "level"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	err = m.Handlers().RegisterFactory("level", func() handlers.Handler { return &Level{} }, handlers.Preload("greeting.txt"))
	if err == nil {
		_, err = m.Change("cave")
	}
	for err == nil && m.Status().Busy {
		err = m.Update(time.Second / 60)
	}
	fmt.Println(err, m.Close())
	// Output:
	// welcome to the cave
	// tidying up the cave
	// <nil> <nil>
}
