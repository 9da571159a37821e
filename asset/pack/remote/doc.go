// Package remote opens a pack that lies on a web host, so that a game downloads
// each file when a scene needs it.
//
// Copy the folder that "segue pack" wrote to any static host, and give the result
// of [Open] to the game as its Config.FS. It works on the desktop and as wasm.
//
// Opening costs one request, for the index, and each file one more. A file is
// verified against its size and hash before any of it is used. Failures that may
// pass are retried, and the others fail the change that needed the file, with its
// name. On the desktop a cache folder keeps the files between runs.
//
// docs/packs.md is the manual.
package remote
