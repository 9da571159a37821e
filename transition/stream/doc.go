// Package stream brings the regions of a large world in and out around the
// player, with no loading screen.
//
// A region is an ordinary scene, with its handler, map, assets and tasks, and a
// rectangle in the world. One scene owns the world. It calls [Start] in its
// OnEnter, and [Streamer.Focus] whenever the player has moved:
//
//	regions, err := stream.FromTiled(manager, world, "room")
//	...
//	w.rooms, err = stream.Start(c, manager, regions, w.player, stream.Options{LoadWithin: 400})
//
//	// In OnUpdate:
//	if w.rooms.Ready(nextStep) {
//		...
//	}
//	w.rooms.Focus(w.player)
//
// Regions near a focus load in the background, nearest first, and enter as
// additive scenes. Those that have been far from every focus for a while leave.
// All of them leave with their owner. docs/streaming.md has the rules.
package stream
