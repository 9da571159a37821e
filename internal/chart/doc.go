// Package chart holds the rules of a game's flow, for the manager, the manifest
// and the command alike: what makes a trigger or a fade wrong, where a scene
// leads, and which scenes a player can never reach or never leave.
//
// Nothing here keeps state or changes its arguments.
package chart
