package tracker_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
)

func ExampleAttach() {
	m, err := transition.New(transition.Config{Scenes: []data.Scene{{Name: "title"}}})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()
	t := tracker.Attach(m, tracker.Options{})
	defer t.Detach()

	ticket, err := m.Change("title")
	for err == nil && !ticket.Finished() {
		err = m.Update(time.Second / 60)
	}
	for _, stage := range t.Snapshot().Transitions[0].Stages {
		fmt.Print(stage.Name, " ")
	}
	// Output: FadeIn Exit Unload Preload LoadMap Enter FadeOut
}

func ExampleTracker_Findings() {
	var clock time.Duration // in place of the real one, so that the output is exact
	s := coro.New(coro.Options{Now: func() time.Duration { return clock }})
	defer s.Close()
	t := tracker.AttachScheduler(s, tracker.Options{Thresholds: tracker.Thresholds{Resume: 2 * time.Millisecond}})

	s.Start("find path", func(*coro.Co) error {
		clock += 5 * time.Millisecond
		return nil
	})
	if err := s.Update(time.Second / 60); err != nil {
		fmt.Println(err)
	}
	for _, f := range t.Findings() {
		fmt.Printf("%s: %s\n%s\n", f.Problem, f.Name, f.Message)
	}
	// Output:
	// resume too long: find path
	// ran for 5ms without waiting in frame 1 (limit 2ms). Call Checkpoint in its loops, or move the work to Go.
}

func ExampleTracker_Handler() {
	s := coro.New(coro.Options{})
	defer s.Close()
	mux := http.NewServeMux()
	mux.Handle("/debug/segue/", tracker.AttachScheduler(s, tracker.Options{}).Handler())

	// A game would call: go http.ListenAndServe("127.0.0.1:6060", mux)
	w := httptest.NewRecorder()
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/debug/segue/", nil))
	fmt.Println(w.Code, w.Header().Get("Content-Type"))
	// Output: 200 text/html; charset=utf-8
}
