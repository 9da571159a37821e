package play

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/store"
)

// stopwatch times one change. It belongs to the game loop.
type stopwatch struct {
	Change
	stage   data.Stage
	entered time.Time // the stage

	mark   time.Time                       // up to when shares is filled in
	shares [data.Recover + 1]time.Duration // of the running update, by stage
}

// enter ends the running stage.
func (w *stopwatch) enter(next data.Stage, now time.Time) {
	if w.stage != data.Idle {
		took := Millis(now.Sub(w.entered))
		w.Stages, w.Total = append(w.Stages, Stage{w.stage.String(), took}), w.Total+took
	}
	w.shares[w.stage] += now.Sub(w.mark)
	w.stage, w.entered, w.mark = next, now, now
}

// time measures an update.
func (w *stopwatch) time(update func()) {
	start := time.Now()
	w.mark = start
	clear(w.shares[:])
	update()
	end := time.Now()
	w.shares[w.stage] += end.Sub(w.mark)
	if w.Updates++; w.Updates == 1 || Millis(end.Sub(start)) > w.LongestUpdate.Time {
		staged := w.shares[data.FadeIn:]
		busiest := data.FadeIn + data.Stage(slices.Index(staged, slices.Max(staged)))
		w.LongestUpdate = Update{Time: Millis(end.Sub(start)), Scene: w.To, Stage: busiest.String()}
	}
}

// assetLog gathers the cache's spans. It is safe from any goroutine.
type assetLog struct {
	mu      sync.Mutex
	scene   string
	loading map[string]Asset
	loaded  []Asset
}

// begin puts what loads from now on down to a scene.
func (l *assetLog) begin(scene string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scene, l.loading = scene, map[string]Asset{}
}

func (l *assetLog) observe(s store.Span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a, took := l.loading[s.Path], Millis(s.End.Sub(s.Start))
	switch {
	case s.Err != nil:
	case s.Phase == store.Probe:
		l.loading[s.Path] = Asset{Probe: took}
	case s.Phase == store.Read, s.Phase == store.Decode:
		a.Decode += took
		l.loading[s.Path] = a
	case s.Phase == store.Finish:
		a.Path, a.Scene, a.Bytes, a.Finish, a.Total = s.Path, l.scene, s.Bytes, took, a.Probe+a.Decode+took
		l.loaded = append(l.loaded, a)
	}
}

// slowest returns the slowest load of each of up to n files.
func (l *assetLog) slowest(n int) []Asset {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortFunc(l.loaded, func(a, b Asset) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), strings.Compare(a.Path, b.Path))
	})
	list, listed := []Asset{}, map[string]bool{}
	for _, a := range l.loaded {
		if len(list) < n && !listed[a.Path] {
			list, listed[a.Path] = append(list, a), true
		}
	}
	return list
}
