package segue_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/segue/segue"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func ExampleOpen() {
	files := fstest.MapFS{"scenes.yaml": {Data: []byte(`
scenes:
  - {name: logo, type: screen, on: {done: title}}
  - {name: title, type: screen}
`)}}
	m, err := segue.Open(files, "scenes.yaml", transition.Config{})
	if err != nil {
		log.Fatal(err)
	}
	err = m.Handlers().Register("screen", handlers.Funcs{Enter: func(c *handlers.Context) error {
		fmt.Println("entered", c.Scene.Name)
		return nil
	}})
	play := func(_ *transition.Ticket, err error) {
		for err == nil && m.Status().Busy { // the game loop
			err = m.Update(time.Second / 60)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	play(m.Change("logo"))
	play(m.Fire("done"))
	if err := m.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// entered logo
	// entered title
}
