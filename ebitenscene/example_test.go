package ebitenscene_test

import (
	"fmt"
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/data"
	"github.com/segue/segue/ebitenscene"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

func ExampleRun() {
	m, err := transition.New(transition.Config{
		Scenes: []data.Scene{{Name: "title", Type: "title"}},
		Fade:   data.Fade{Out: time.Second, Style: ebitenscene.StyleIris},
	})
	if err != nil {
		log.Fatal(err)
	}
	err = m.Handlers().Register("title", ebitenscene.Funcs{
		Draw: func(_ *handlers.Visit, screen *ebiten.Image) { screen.Fill(color.White) },
	})
	if err != nil {
		log.Fatal(err)
	}
	err = ebitenscene.Run(m, "title", ebitenscene.Options{
		Title: "My game", Width: 640, Height: 480,
		Loading: ebitenscene.LoadingScreen{Text: func(s transition.Status) string { return "Entering " + s.To }},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// A game that owns its loop calls Update and Draw from its own.
func ExampleNewGame() {
	m, err := transition.New(transition.Config{Scenes: []data.Scene{{Name: "title", Type: "title"}}})
	if err != nil {
		log.Fatal(err)
	}
	err = m.Handlers().Register("title", ebitenscene.Funcs{
		Draw: func(v *handlers.Visit, screen *ebiten.Image) { fmt.Println("draw", v.Scene.Name, screen.Bounds()) },
	})
	if err != nil {
		log.Fatal(err)
	}
	game := ebitenscene.NewGame(m, ebitenscene.Options{Height: 180})
	if _, err := m.Change("title"); err != nil {
		log.Fatal(err)
	}

	// What ebiten.RunGame(game) does, in a window of 1280 by 720:
	screen := ebiten.NewImage(game.Layout(1280, 720))
	for m.Status().Busy {
		if err := game.Update(); err != nil {
			log.Fatal(err)
		}
		game.Draw(screen)
	}
	fmt.Println(m.Close())
	// Output:
	// draw title (0,0)-(320,180)
	// <nil>
}
