package tracker_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
)

func TestEveryKindOfCoroutineIsRecordedWithItsParent(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	require.NoError(t, g.AddStep(transition.Step{Name: "ask", After: data.Preload,
		Run: func(*coro.Co, *data.SceneChangeData) error { return nil }}))
	queue := g.Tasks().NewQueue("chores", coro.ByBudget)
	g.enter = func(c *handlers.Context) error {
		c.Tasks.Start("guard", func(co *coro.Co) error {
			return co.Call("patrol", func(*coro.Co) error {
				queue.Enqueue("sweep", g.once(0))
				c.Tasks.StartStep("blink", func(time.Duration) (bool, error) { return true, nil })
				return nil
			})
		})
		return nil
	}
	g.visit("town")
	g.frames(3)

	s := tr.Snapshot()
	describe := func(t tracker.Task) string {
		return fmt.Sprintf("#%d %s %s in %q by #%d %s: %s", t.Seq, t.Kind, t.Name, t.Group, t.Parent, t.ParentName, t.Outcome)
	}
	assert.Equal(t, []string{
		`#1 step ask in "" by #0 : returned`,
		`#2 hook town.OnEnter in "" by #0 : returned`,
		`#3 task guard in "town" by #2 town.OnEnter: returned`,
		`#4 call patrol in "town" by #3 guard: returned`,
		`#5 job sweep in "chores" by #4 patrol: returned`,
		`#6 stackless blink in "town" by #4 patrol: returned`,
	}, pluck(s.Tasks, describe))
	assert.Equal(t, "stage Enter of Change town", taskNamed(t, s, "town.OnEnter").Origin)
	assert.Contains(t, taskNamed(t, s, "guard").Origin, "(record_test.go:")
}

func TestEachResumeHasItsFrameDurationAndWait(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Tasks().Start("actor", func(co *coro.Co) error {
		g.spend(1 * ms)
		co.Yield()
		g.spend(2 * ms)
		co.WaitFrames(2)
		g.spend(3 * ms)
		co.Wait(2 * tick)
		return co.Await(g.Tasks().Start("door", g.once(0)))
	})
	g.frames(2)
	alive := taskNamed(t, tr.Snapshot(), "actor")
	assert.Equal(t, "WaitFrames(2)", alive.Waiting)
	assert.Empty(t, alive.Outcome)

	g.frames(10)
	task := taskNamed(t, tr.Snapshot(), "actor")
	require.Len(t, task.History, 5)
	assert.Equal(t, []tracker.Resume{
		{Frame: 1, At: 0, Duration: 1 * ms, Wait: "Yield"},
		{Frame: 2, At: 20 * ms, Duration: 2 * ms, Wait: "WaitFrames(2)"},
		{Frame: 4, At: 60 * ms, Duration: 3 * ms, Wait: "Wait(40ms)"},
		{Frame: 6, At: 100 * ms, Wait: "Await(door)"},
	}, task.History[:4])
	assert.Empty(t, task.History[4].Wait)
	assert.Equal(t, task.History[4].At, task.End)
	assert.Equal(t, []any{5, 6 * ms, 3 * ms}, []any{task.Resumes, task.Time, task.Longest})
}

func TestNestedCallIsChargedOnlyItsOwnShare(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Tasks().Start("outer", func(co *coro.Co) error {
		co.Yield()
		g.spend(1 * ms)
		err := co.Call("middle", func(co *coro.Co) error {
			g.spend(2 * ms)
			return co.Call("inner", func(co *coro.Co) error {
				g.spend(3 * ms)
				co.Yield()
				g.spend(4 * ms)
				return nil
			})
		})
		g.spend(1 * ms)
		co.Yield()
		return err
	})
	g.frames(5)
	s := tr.Snapshot()
	for _, want := range []struct {
		name   string
		time   time.Duration
		frames []int64
	}{{"outer", 11 * ms, []int64{1, 2, 3, 4}}, {"middle", 9 * ms, []int64{2, 3}}, {"inner", 7 * ms, []int64{2, 3}}} {
		task := taskNamed(t, s, want.name)
		assert.Equal(t, want.time, task.Time, want.name)
		assert.Equal(t, len(want.frames), task.Resumes, want.name)
		assert.Equal(t, want.frames, pluck(task.History, func(r tracker.Resume) int64 { return r.Frame }), want.name)
	}
	assert.Equal(t, 11*ms, s.Seconds[0].Time, "a second counts nested time once")
}

type panickyError struct{}

func (panickyError) Error() string { panic("no text") }

func TestHowACoroutineEndedIsRecorded(t *testing.T) {
	for _, c := range []struct {
		name         string
		body         coro.Func
		then         func(*coro.Task)
		outcome, err string
	}{
		{name: "return", body: nest(0), outcome: "returned"},
		{name: "error", body: func(*coro.Co) error { return errors.New("locked") }, outcome: "failed", err: "locked"},
		{name: "panic", body: func(*coro.Co) error { panic("boom") }, outcome: "panicked", err: "boom"},
		{name: "error that panics", body: func(*coro.Co) error { return panickyError{} }, outcome: "failed", err: "no text"},
		{name: "stop", body: sleepForever, then: (*coro.Task).Stop, outcome: "stopped"},
		{name: "restart", body: sleepForever, then: (*coro.Task).Restart, outcome: "restarted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, tr := tracked(t, tracker.Options{})
			task := g.Tasks().Start("it", c.body)
			g.frames(1)
			if c.then != nil {
				c.then(task) // between frames, with none after it
			}
			got := taskNamed(t, tr.Snapshot(), "it")
			assert.Equal(t, c.outcome, got.Outcome)
			assert.Contains(t, got.Err, c.err)
			assert.Equal(t, c.err == "", got.Err == "")
		})
	}
}

func TestSecondsSumUpWhatHappenedInThem(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.Tasks().Start("steady", g.loop(1*ms))
	g.Tasks().Start("asleep", sleepForever)
	g.play(time.Second)
	g.Tasks().Start("brief", g.once(2*ms))
	g.play(time.Second)
	g.spend(2 * time.Second) // the game stands still
	g.frames(1)

	assert.Equal(t, []tracker.Second{
		{Index: 0, Frames: 50, Starts: 2, Resumes: 51, Time: 50 * ms, Active: []tracker.Activity{
			{Seq: 1, Resumes: 50, Time: 50 * ms, TotalResumes: 50, TotalTime: 50 * ms},
			{Seq: 2, Resumes: 1, TotalResumes: 1},
		}},
		{Index: 1, Frames: 50, Starts: 1, Ends: 1, Resumes: 51, Time: 52 * ms, Active: []tracker.Activity{
			{Seq: 1, Resumes: 50, Time: 50 * ms, TotalResumes: 100, TotalTime: 100 * ms},
			{Seq: 3, Resumes: 1, Time: 2 * ms, TotalResumes: 1, TotalTime: 2 * ms},
		}},
		{Index: 2}, {Index: 3},
		{Index: 4, Frames: 1, Resumes: 1, Time: 1 * ms, Active: []tracker.Activity{
			{Seq: 1, Resumes: 1, Time: 1 * ms, TotalResumes: 101, TotalTime: 101 * ms},
		}},
	}, tr.Snapshot().Seconds)
}

func startFromDepth(s *coro.Scheduler, depth int) {
	if depth > 0 {
		startFromDepth(s, depth-1)
		return
	}
	s.Start("deep", nest(0))
}

func TestCreationStackHasAsManyFramesAsAskedFor(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	startFromDepth(g.Tasks(), 30)
	g.frames(1)
	for _, depth := range []int{20, -1, 0} {
		tr.SetStackDepth(depth)
		startFromDepth(g.Tasks(), 30)
		g.frames(1)
	}
	tasks := tr.Snapshot().Tasks
	assert.Equal(t, []int{6, 20, 0, 6}, pluck(tasks, func(t tracker.Task) int { return len(t.Stack) }))
	top := tasks[0].Stack[0]
	assert.True(t, strings.HasSuffix(top.Function, ".startFromDepth") && strings.HasSuffix(top.File, "record_test.go"), "%+v", top)
	assert.Equal(t, fmt.Sprintf("tracker_test.startFromDepth (record_test.go:%d)", top.Line), tasks[0].Origin)
}

func TestSlowFrameListsWhatRanInIt(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.visit("town")
	g.update = func() { g.spend(4 * ms); g.update = nil }
	for range 3 {
		g.Tasks().Start("wolf", g.once(5*ms))
	}
	g.Tasks().Start("bear", g.once(6*ms))
	g.frames(3)

	frames := tr.Snapshot().SlowFrames
	require.Len(t, frames, 1)
	assert.Equal(t, 25*ms, frames[0].Duration)
	assert.Equal(t, []tracker.Cost{
		{Kind: "task", Name: "wolf", Seq: 2, Count: 3, Time: 15 * ms},
		{Kind: "task", Name: "bear", Seq: 5, Count: 1, Time: 6 * ms},
		{Kind: "update", Name: "the rest of Update", Count: 1, Time: 4 * ms},
	}, frames[0].Ran)
}

func TestSlowFrameAddsUpWhatIsTooSmallToList(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	for i := range 30 {
		g.Tasks().Start(fmt.Sprint("ant ", i), g.once(1*ms))
	}
	g.frames(1)
	ran := tr.Snapshot().SlowFrames[0].Ran
	require.Len(t, ran, 13)
	assert.Equal(t, tracker.Cost{Kind: "more", Name: "18 more", Count: 18, Time: 18 * ms}, ran[12])
}

func TestResumesInEndFrameCountTowardsTheirFrame(t *testing.T) {
	for _, inUpdate := range []time.Duration{12 * ms, 20 * ms} { // within the limit by itself, and not
		g, tr := tracked(t, tracker.Options{})
		g.EndFrame()
		g.Tasks().Start("photo", func(co *coro.Co) error {
			g.spend(inUpdate)
			co.WaitEndOfFrame()
			g.spend(7 * ms)
			return nil
		})
		g.frames(1)
		g.EndFrame()
		g.frames(2)
		assert.Equal(t, []time.Duration{inUpdate + 7*ms},
			pluck(tr.Snapshot().SlowFrames, func(f tracker.Frame) time.Duration { return f.Duration }))
	}
}

func TestAttachFindsWhatIsAlreadyRunning(t *testing.T) {
	g := newGame(t)
	g.Tasks().Start("music", func(co *coro.Co) error { return co.Call("verse", g.loop(1*ms)) })
	g.enter = func(c *handlers.Context) error { return sleepForever(c.Co) }
	g.request("town")
	g.frames(10)

	tr := tracker.Attach(g.Manager, tracker.Options{})
	g.frames(3)
	s := tr.Snapshot()
	assert.ElementsMatch(t, []string{"music", "verse", "town.OnEnter"}, pluck(s.Tasks, taskName))
	verse := taskNamed(t, s, "verse")
	assert.True(t, verse.Existing)
	assert.Equal(t, 3*ms, verse.Time)
	assert.Len(t, verse.History, 3)
	assert.Zero(t, s.Seconds[0].Starts)
	require.Len(t, s.Transitions, 1)
	running := s.Transitions[0]
	assert.True(t, running.Existing && running.Running)
	assert.Equal(t, []string{"Enter"}, pluck(running.Stages, spanName))
	assert.Equal(t, []string{"town.OnEnter"}, running.WaitingOn)
}

func TestAttachFromInsideAHook(t *testing.T) {
	g := newGame(t)
	var tr *tracker.Tracker
	g.enter = func(*handlers.Context) error {
		g.enter, tr = nil, tracker.Attach(g.Manager, tracker.Options{})
		assert.Empty(t, tr.Snapshot().Tasks)
		return nil
	}
	g.visit("town", "cave")
	assert.Equal(t, []string{"cave"}, pluck(tr.Snapshot().Transitions, func(t tracker.Transition) string { return t.To }))
}

func TestDetachKeepsWhatWasRecordedAndRecordsNoMore(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	other := tracker.Attach(g.Manager, tracker.Options{})
	g.Tasks().Start("steady", g.loop(1*ms))
	g.visit("town")
	tr.Detach()
	before := tr.Snapshot()
	g.visit("cave")
	require.NoError(t, g.Close())
	tr.Detach()

	assert.True(t, before.Detached)
	assert.Len(t, before.Resident, 2)
	assert.Equal(t, before, tr.Snapshot())
	assert.Equal(t, "stopped", taskNamed(t, other.Snapshot(), "steady").Outcome, "the other tracker went on")
}

func TestBareScheduler(t *testing.T) {
	s := coro.New(coro.Options{})
	tr := tracker.AttachScheduler(s, tracker.Options{})
	s.Start("lone", func(*coro.Co) error {
		assert.Equal(t, []string{"lone"}, pluck(tr.Snapshot().Tasks, taskName), "a coroutine may read the tracker")
		return nil
	})
	require.NoError(t, s.Update(tick))
	require.NoError(t, s.Close())
	assert.Equal(t, "returned", taskNamed(t, tr.Snapshot(), "lone").Outcome)
}

func TestTrackersComeAndGoWhileTheGameRuns(t *testing.T) {
	g := newGame(t, func(cfg *transition.Config) { cfg.Assets.Workers, cfg.Timeout = 2, -1 })
	g.enter = func(c *handlers.Context) error {
		c.Tasks.Start("walk", func(co *coro.Co) error { return co.Call("stride", g.loop(3*ms)) })
		c.Tasks.Start("hog", g.once(30*ms))
		return c.Load("extra.txt")
	}
	small := tracker.Limits{Tasks: 8, Resumes: 300, Seconds: 3, Activity: 10, SlowFrames: 2, Transitions: 2, AssetSpans: 5, Findings: 2}
	var readers sync.WaitGroup
	for range 2 {
		readers.Go(func() {
			for range 3 {
				tr := tracker.Attach(g.Manager, tracker.Options{Limits: small})
				for dropped := (tracker.Limits{}); dropped.Transitions < 3; {
					s := tr.Snapshot()
					dropped = s.Dropped
					assert.LessOrEqual(t, len(s.Tasks), small.Tasks)
					assert.Equal(t, 200, get(tr, "/?view=state&task=3").Code)
				}
				tr.Detach()
			}
		})
	}
	done := make(chan struct{})
	go func() { readers.Wait(); close(done) }()
	for i := 0; ; i++ {
		select {
		case <-done:
			return
		default:
		}
		if !g.Status().Busy {
			g.request([]string{"town", "cave"}[i%2])
		}
		g.frames(3)
	}
}
