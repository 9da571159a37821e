// Package e2e runs real programs for end-to-end tests: in a window on a private
// X server, or as WebAssembly in headless Chromium.
//
// All of it is behind the build tag e2e, and needs Xvfb, xdotool, ImageMagick's
// import, and Chromium (on PATH, or named by SEGUE_CHROMIUM). Whatever a test
// starts ends with that test. With SEGUE_SCREENSHOTS set to a folder, the
// screenshots that tests wait for are kept there.
//
//	app := e2e.StartDesktop(t, e2e.Build(t, "."), "-single-thread") // or e2e.StartWasm(t, e2e.BuildWasm(t, "."))
//	app.WaitLine("entered title")
//	app.Press("Enter")
//	app.WaitScreen("grass", func(s e2e.Screen) bool { return e2e.Near(s.Pixel(0.5, 0.5), grass, 8) })
package e2e
