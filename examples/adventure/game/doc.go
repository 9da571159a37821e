// Package game is the adventure's rules: a handler for each scene type in
// scenes.yaml. It imports no engine, so its tests need no display; package view
// draws it. Everything here belongs to the game loop.
package game
