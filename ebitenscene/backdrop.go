package ebitenscene

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/segue/segue/handlers"
)

// backdrop keeps what the scenes drew while something lies over it. On a screen
// that is not cleared every frame, a scene may never draw it again.
type backdrop struct {
	paint *painter
	layer layer
	saved bool
	base  *handlers.Visit // whose picture it is
}

// restore takes off the screen whatever lies over the scenes' own picture. It
// drops the picture of a base scene that has left out of sight.
func (b *backdrop) restore(screen *ebiten.Image, base *handlers.Visit, covered bool) {
	switch {
	case base != b.base && (b.saved || covered), b.saved && screen.Bounds() != b.layer.image.Bounds():
		screen.Clear()
	case b.saved:
		b.paint.place(screen, b.layer.image, ebiten.BlendCopy)
	}
	b.saved, b.base = false, base
}

func (b *backdrop) save(screen *ebiten.Image) {
	b.paint.place(b.layer.fit(screen.Bounds()), screen, ebiten.BlendCopy)
	b.saved = true
}
