package transition_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// A HUD stays through changes, and a battle returns to the untouched map.
func ExampleManager_Add() {
	m, err := transition.New(transition.Config{Scenes: []data.Scene{
		{Name: "town", With: []string{"hud"}},
		{Name: "field", Type: "map", With: []string{"hud"}},
		{Name: "hud", Persistent: true},
		{Name: "battle", Modal: true},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	_ = m.Handlers().Register("map", handlers.Funcs{Resume: func(v *handlers.Visit, from string, result any) error {
		fmt.Println(v.Scene.Name, "resumes after", from+":", result)
		return nil
	}})
	show := func(ticket *transition.Ticket, err error) {
		var names []string
		err = play(m)(ticket, err)
		for _, v := range m.Live() {
			names = append(names, v.Scene.Name)
		}
		fmt.Println(names, err)
	}
	show(m.Change("town"))
	show(m.Change("field"))
	show(m.Add("battle"))
	show(m.Remove("battle", transition.WithPayload("won")))
	// Output:
	// [town hud] <nil>
	// [field hud] <nil>
	// [field hud battle] <nil>
	// field resumes after battle: won
	// [field hud] <nil>
}

// A storm darkens the town and leaves its music alone.
func ExampleManager_Environment() {
	m, err := transition.New(transition.Config{
		FS: fstest.MapFS{
			"town.json":  {Data: []byte(`{"version": 1, "ambientColor": "#ffeedd", "values": {"music": "waltz"}}`)},
			"storm.json": {Data: []byte(`{"version": 1, "ambientColor": "#334455"}`)},
		},
		Scenes: []data.Scene{{Name: "town", Environment: "town.json"}, {Name: "storm", Environment: "storm.json"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	show := func(ticket *transition.Ticket, err error) {
		if err := play(m)(ticket, err); err == nil {
			env := m.Environment()
			fmt.Println(*env.AmbientColor, env.Values["music"])
		}
	}
	show(m.Change("town"))
	show(m.Add("storm"))
	show(m.Remove("storm"))
	// Output:
	// {255 238 221 255} waltz
	// {51 68 85 255} waltz
	// {255 238 221 255} waltz
}

// A cut to a pre-cached scene takes one Update.
func ExampleManager_Precache() {
	m := newManager()
	defer m.Close()
	_ = play(m)(m.Change("town"))
	_ = play(m)(m.Precache("cave"))

	ticket, _ := m.Change("cave")
	_ = m.Update(time.Second / 60)
	fmt.Println(ticket.Finished(), m.Current())
	// Output: true cave
}
