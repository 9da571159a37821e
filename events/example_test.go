package events_test

import (
	"fmt"
	"log"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/transition"
)

func ExampleSubscribe() {
	m, err := transition.New(transition.Config{Scenes: []data.Scene{{Name: "title"}}})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	cancel := events.Subscribe(m.Events(), func(e events.StageEntered) {
		fmt.Printf("%3.0f%% %v\n", 100*e.Progress, e.Stage)
	})
	defer cancel()

	if _, err = m.Change("title"); err == nil {
		err = m.Update(0)
	}
	fmt.Println(err)
	// Output:
	//   0% FadeIn
	//  10% Exit
	//  15% Unload
	//  20% Preload
	//  75% LoadMap
	//  85% Enter
	// 100% FadeOut
	// <nil>
}
