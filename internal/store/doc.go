// Package store is the machinery behind package asset, with the extra handles
// that a transition needs: resolving without decoding, priorities, retention,
// refreshing and counts.
//
// An asset is an entry. A reader probes it (does it exist, how big is it, what
// does it depend on). Once its dependencies are ready and a batch wants it, a
// reader reads it and a worker decodes it. The game loop finishes it and, in the
// end, disposes of it.
//
// Each part has one job:
//
//	files      the file system, by Segue's rules
//	pool       which job runs next, within the limits and the backlog
//	pipeline   an entry's jobs: probe, read, decode
//	retention  the assets that stay with no owner
//	graph      the entries and their edges; who is ready, failed or stale
//	loop       the game loop's steps: finish, discard, dispose
//	Scope      what one owner holds
//	Batch      what one request waits for
//	Cache      the way in; its methods lock and delegate
//
// One mutex guards all but the files. It is never held while a loader runs, and
// work that grows with the number of assets is cut into chores of constant size.
package store
