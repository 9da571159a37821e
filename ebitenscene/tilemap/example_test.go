package tilemap_test

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/ebitenscene"
	"github.com/segue/segue/ebitenscene/tilemap"
	"github.com/segue/segue/handlers"
)

// A scene that shows its map at twice the size.
func Example() {
	var view *tilemap.Map
	var age time.Duration
	_ = ebitenscene.Funcs{
		Funcs: handlers.Funcs{
			Enter: func(c *handlers.Context) error {
				m, err := tiled.AsMap(c.Map)
				if err != nil {
					return err
				}
				view, err = tilemap.New(m, c.Assets)
				return err
			},
			Update: func(_ *handlers.Visit, dt time.Duration) error {
				age += dt
				return nil
			},
		},
		Draw: func(_ *handlers.Visit, screen *ebiten.Image) {
			var camera ebiten.GeoM
			camera.Scale(2, 2)
			view.Draw(screen, camera, age)
		},
	}
}
