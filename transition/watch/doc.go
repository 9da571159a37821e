// Package watch shows an edited file in the running game.
//
// Call [Start] after the manager is made, with the folder that its Config.FS
// reads. When a map, a tileset, an image, a shader, an environment file or the
// manifest is saved, the live scenes that use it enter again, from their
// bookmarks. A broken save is logged and shown on screen, and the game plays on
// with the old content until the next good one.
//
// It is for development, and for the desktop. A game that does not import this
// package links none of it. docs/hot-reload.md is the manual.
package watch
