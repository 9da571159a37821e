// Package transitiontest turns a sequence of transitions into a row of a table
// test, with no window and no real time.
//
// [Run] plays each [Case] on a fresh manager with the game's real handlers,
// loaders and files. Assets load inline and the clock is simulated, at 60
// frames a second, so a row is deterministic and a one-minute timeout takes
// milliseconds. With a dot import, rows read like this:
//
//	{Name: "to the inn", From: "town", Do: Do{Change("inn")}, Trace: "-town +inn"},
//	{Name: "missing map", From: "town", Do: Do{Missing("inn.tmx"), Change("inn")},
//		Live: "town", Err: fs.ErrNotExist},
//	{Name: "cancel mid-load", From: "town", Do: Do{Change("inn").At(data.Preload, Cancel())},
//		Trace: "-town !Preload +town", Err: transition.ErrCanceled},
//
// Besides its own wants, every row checks that
//
//   - every request is answered, and none stalls,
//   - the cover stays within 0 to 1, and lifts,
//   - progress never falls,
//   - retained assets stay within Config.Retain,
//   - every scene that entered has exited once the manager is closed,
//   - no asset scope made after Setup still holds assets by then, and
//   - every fault and every At fired.
//
// [Explore] replays rows once for every single fault that could strike them.
//
// Games, cases and actions are immutable values: parallel tests may share them.
package transitiontest
