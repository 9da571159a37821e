package transition

import (
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
)

// display shows how far a request has come: in its data, in the Status and in
// Progressed events.
type display struct {
	*script
	unloads data.Count
	shown   Status // as last published
}

// show brings the data and the status up to date, and tells of any progress.
func (d *display) show(cover float64) {
	if d.update(cover) {
		d.publishProgress()
	}
}

func (d *display) update(cover float64) (progressed bool) {
	old, s := d.shown, &d.shown
	s.Stage, s.Progress, s.Unloads, s.Preloads, s.Cover = d.stage, d.progress.value, d.unloads, d.preloads, cover
	d.data.Stage, d.data.Progress, d.data.Unloads, d.data.Preloads = s.Stage, s.Progress, s.Unloads, s.Preloads
	d.board.set(*s)
	return s.Progress != old.Progress || s.Unloads != old.Unloads || s.Preloads != old.Preloads
}

func (d *display) publishProgress() {
	s := d.shown
	publish(d.news, events.Progressed{
		Data: d.data, Stage: s.Stage, Scene: d.scene, Progress: s.Progress, Unloads: s.Unloads, Preloads: s.Preloads,
	})
}
