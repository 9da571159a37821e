package transition_test

import (
	"fmt"
	"log"
	"log/slog"
	"testing/fstest"
	"time"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// newManager makes the game of these examples.
func newManager() *transition.Manager {
	m, err := transition.New(transition.Config{
		FS: fstest.MapFS{"hero.txt": {}, "town.txt": {}, "cave.txt": {}},
		Scenes: []data.Scene{
			{Name: "town", Assets: []string{"hero.txt", "town.txt"}},
			{Name: "cave", Assets: []string{"hero.txt", "cave.txt"}},
			{Name: "ruin", Assets: []string{"Hero.txt"}},
		},
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// play stands in for the game loop, until a request has its answer.
func play(m *transition.Manager) func(*transition.Ticket, error) error {
	return func(ticket *transition.Ticket, err error) error {
		for err == nil && !ticket.Finished() {
			err = m.Update(time.Second / 60)
		}
		if err != nil {
			return err
		}
		return ticket.Err()
	}
}

func Example() {
	m, err := transition.New(transition.Config{
		Scenes: []data.Scene{{Name: "town", Type: "level"}, {Name: "cave", Type: "level"}},
		Fade:   data.Fade{In: 300 * time.Millisecond, Out: 300 * time.Millisecond},
	})
	if err != nil {
		log.Fatal(err)
	}
	err = m.Handlers().Register("level", handlers.Funcs{
		Enter: func(c *handlers.Context) error { fmt.Println("enter", c.Scene.Name, c.Payload); return nil },
		Exit:  func(c *handlers.Context) error { fmt.Println("exit", c.Scene.Name); return nil },
		Update: func(v *handlers.Visit, _ time.Duration) (err error) {
			if v.Scene.Name == "town" && v.Shown() {
				_, err = m.Change("cave", transition.WithPayload("with a torch"))
			}
			return err
		},
	})
	if err == nil {
		_, err = m.Change("town", transition.WithPayload("empty-handed"))
	}
	for err == nil && (m.Current() != "cave" || m.Status().Busy) {
		err = m.Update(time.Second / 60)
	}
	fmt.Println(err, m.Close())
	// Output:
	// enter town empty-handed
	// exit town
	// enter cave with a torch
	// exit cave
	// <nil> <nil>
}

// A change that fails leaves the game where it was.
func ExampleError() {
	m := newManager()
	defer m.Close()
	_ = play(m)(m.Change("town"))
	fmt.Println(play(m)(m.Change("ruin")))
	fmt.Println(m.Current())
	// Output:
	// segue: fadein "ruin": open Hero.txt: file does not exist (did you mean hero.txt?)
	// town
}

func ExampleManager_Plan() {
	m := newManager()
	defer m.Close()
	_ = play(m)(m.Change("town"))
	plan, err := m.Plan("cave")
	fmt.Println("keep", plan.Keep, "unload", plan.Unload, "load", plan.Load, err)
	// Output: keep [hero.txt] unload [town.txt] load [cave.txt] <nil>
}

func ExampleManager_AddStep() {
	m := newManager()
	defer m.Close()
	_ = m.AddStep(transition.Step{Name: "tip", After: data.Preload, Run: func(co *coro.Co, d *data.SceneChangeData) error {
		fmt.Println("Tip: it is dark in the", d.To.Name)
		co.Wait(2 * time.Second)
		return nil
	}})
	fmt.Println(play(m)(m.Change("cave")))
	// Output:
	// Tip: it is dark in the cave
	// <nil>
}
