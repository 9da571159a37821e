// Package tracker shows which coroutine, hook or asset cost the frame.
//
// A coroutine resumes outside the stack of whoever started it, so a CPU profile
// says little about a hitch. A [Tracker] records every task, queue job, hook,
// step and nested call with each of its resumes, and beside them the stages of
// each transition, the events that were fired and the loading of each asset.
//
//	t := tracker.Attach(m, tracker.Options{})
//	defer t.Detach()
//	go http.ListenAndServe("127.0.0.1:6060", t.Handler())
//
// [Attach] takes a manager and [AttachScheduler] a bare scheduler. Either may be
// running already. Then:
//
//   - To watch, serve [Tracker.Handler]: a live, read-only page.
//   - To keep or send what happened, call [Tracker.WriteReport], which writes
//     that page as one file, or [Tracker.WriteTrace], for Perfetto.
//   - To fail a test on a hitch, look at [Tracker.Findings], and tune them with
//     [Thresholds].
//   - To draw an overlay of your own, take a [Tracker.Snapshot].
//
// The tracker starts no goroutine and opens no port. It keeps the newest records,
// as many as [Limits] allows, and counts the rest in [Snapshot.Dropped].
package tracker
