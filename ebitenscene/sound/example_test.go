package sound_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/ebitenscene/sound"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/soundfile/tones"
	"github.com/segue/segue/transition"
)

func Example() {
	m, err := transition.New(transition.Config{
		FS:     fstest.MapFS{"town.wav": {Data: tones.WAV(time.Minute)}},
		Scenes: []data.Scene{{Name: "town", Type: "level", Assets: []string{"town.wav"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	sound.Register(m.Assets(), nil)
	err = m.Handlers().Register("level", handlers.Funcs{Enter: func(c *handlers.Context) error {
		clip, err := asset.Get[*sound.Clip](c.Assets, "town.wav")
		if err != nil {
			return err
		}
		fmt.Println(clip.Duration(), "streamed:", clip.Streamed())
		_, err = sound.Loop(c.Visit, "town.wav") // until the visit ends
		return err
	}})
	if err != nil {
		log.Fatal(err)
	}

	ticket, err := m.Change("town")
	for err == nil && !ticket.Finished() {
		err = m.Update(time.Second / 60) // ebitenscene.Run does this
	}
	fmt.Println(err, m.Current(), m.Close())
	// Output:
	// 1m0s streamed: true
	// <nil> town <nil>
}

func ExampleNewJukebox() {
	m, err := transition.New(transition.Config{
		FS:     fstest.MapFS{"town.wav": {Data: tones.WAV(time.Second)}},
		Scenes: []data.Scene{{Name: "town", Props: map[string]any{"music": "town.wav"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	jukebox := sound.NewJukebox(m, sound.JukeboxOptions{Volume: 0.8})

	ticket, err := m.Change("town")
	for err == nil && !ticket.Finished() {
		err = m.Update(time.Second / 60) // ebitenscene.Run does this
	}
	fmt.Println(err, jukebox.Track(), jukebox.Volume(), m.Close())
	// Output: <nil> town.wav 0.8 <nil>
}
