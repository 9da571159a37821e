// Package sound loads WAV, Ogg Vorbis and MP3 files for Ebitengine. It is apart
// from ebitenscene so that a silent game does not link the audio driver.
//
// For music, give each scene a "music" prop and call [NewJukebox]:
//
//	sound.NewJukebox(m, sound.JukeboxOptions{})
//
// For other sounds, call [Register] once, list the files among a scene's assets,
// and use [Play] or [Loop]:
//
//	sound.Register(m.Assets(), audio.NewContext(48000))
//
//	func (l *Level) OnEnter(c *handlers.Context) error {
//		_, err := sound.Loop(c.Visit, "sounds/rain.ogg") // until the visit ends
//		return err
//	}
//
// A short sound is decoded on a worker, so that it starts at no cost. A long one
// stays compressed in memory and is decoded as it plays. For more control, get
// the [Clip] with asset.Get.
package sound
