// Package game is the adventure's rules: a handler for each scene type in
// scenes.yaml. It imports no engine, so its tests need no display; package view
// draws it. Handlers only fire events, and scenes.yaml says where those lead.
// Everything here belongs to the game loop.
package game
