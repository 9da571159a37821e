// Package segue changes scenes in games: it fades, unloads, loads and enters,
// with no dropped frame and no stuck loading screen.
//
// A game declares its scenes, and where their events lead, in a manifest:
//
//	fade: {in: 300ms, out: 300ms}
//	scenes:
//	  - name: title
//	    on: {start: forest}
//	  - name: forest
//	    type: level
//	    map: maps/forest.tmx
//	    on: {quit: title}
//
// [Open] makes a manager of it. The game registers a handler for each type of
// scene, changes to its first scene, and calls the manager's Update once a
// frame, or has ebitenscene.Run do so. From then on a handler only says what
// happened, with Visit.Fire("quit", nil), and the manifest says where that leads.
//
// This package only joins the others. A game that declares its scenes in Go
// needs no YAML, and calls transition.New itself.
//
//	transition                  the manager: requests, history and saves
//	handlers                    what a game implements for each type of scene
//	data, data/manifest         scenes, triggers and fades, in Go and in a file
//	events                      what the manager announces
//	coro                        coroutines within the frame's budget
//	asset, asset/tiled          the cache of files, and Tiled's maps
//	asset/pack                  cooked assets, on disk or over HTTP
//	transition/stream           seamless worlds
//	transition/watch            hot reload
//	transition/transitiontest   table tests, and replays with every fault
//	tracker                     what cost the frame
//	ebitenscene                 the game loop, covers and blends for Ebitengine
//	cmd/segue                   checks, draws and plays a manifest
package segue
