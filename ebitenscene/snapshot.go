package ebitenscene

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// snapshot is the last frame of the scenes that leave. The parts that stay are
// left out of it and cut it into bands, so that a menu which leaves is still in
// front of a HUD which stays, and the world still behind.
type snapshot struct {
	bounds image.Rectangle
	focus  focus
	bands  []*ebiten.Image // from back to front; nil where there is nothing
	stays  map[part]int    // the index of the band behind each part that stays

	layers []*layer // the bands' images, kept for the next blend
	used   int
}

// reset starts a new snapshot.
func (s *snapshot) reset(bounds image.Rectangle) {
	if s.stays == nil {
		s.stays = map[part]int{}
	}
	clear(s.stays)
	s.bounds, s.bands, s.used = bounds, append(s.bands[:0], nil), 0
}

// leaveOut notes that p is next in the frame, and stays.
func (s *snapshot) leaveOut(p part) {
	s.stays[p] = len(s.bands) - 1
	s.bands = append(s.bands, nil)
}

// front returns the image to draw what is next in the frame on.
func (s *snapshot) front() *ebiten.Image {
	band := &s.bands[len(s.bands)-1]
	if *band == nil {
		if s.used == len(s.layers) {
			s.layers = append(s.layers, new(layer))
		}
		*band = s.layers[s.used].blank(s.bounds)
		s.used++
	}
	return *band
}
