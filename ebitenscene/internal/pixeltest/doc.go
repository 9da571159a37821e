// Package pixeltest checks what ebitenscene draws, frame by frame. Its tests are
// behind the build tag e2e: they run inside the engine, on a private X server, so
// that they can read pixels.
package pixeltest
