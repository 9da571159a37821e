// Segue checks, plans, draws and plays the scenes of a manifest, without the game.
//
//	segue check FILE           report faults, missing files and broken maps
//	segue plan FILE FROM TO    list what a change keeps, unloads and loads
//	segue graph FILE           draw the scenes, or the stages, as Mermaid or DOT
//	segue run FILE SCENE...    play changes and events with no display, and time them
//
// It exits with 0 if all is well, 1 if the game's files have problems, 2 if it
// could not do its job, and 130 if it was interrupted. "segue help COMMAND" lists
// the flags, and docs/command.md describes the output.
package main
