// Package manifest reads a game's scenes, triggers and fades from one
// YAML or JSON file, so that designers can edit them without touching Go.
//
//	version: 1
//	fade: {in: 300ms, out: 300ms}
//	types:
//	  level: {assets: [ui/hud.png]}
//	scenes:
//	  - name: title
//	    on: {start: forest}
//	  - name: forest
//	    type: level
//	    map: maps/forest.tmx
//	    assets: [sprites/*.png]
//
// [Load] gives the same values as declaring them in Go. Most games call
// segue.Open, which loads a manifest and makes a manager of it.
//
// Everything that is wrong with a file is reported at once, as [Faults]. The
// file schema.json in this package's directory gives editors completion, and
// docs/manifest.md lists every key and limit.
package manifest
