package coro_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/segue/segue/coro"
)

// play stands in for a game loop at ten frames a second.
func play(s *coro.Scheduler, until coro.Awaitable) {
	for !until.Finished() {
		if err := s.Update(100 * time.Millisecond); err != nil {
			log.Fatal(err)
		}
	}
}

func Example() {
	s := coro.New(coro.Options{})
	defer s.Close()

	countdown := s.Start("countdown", func(co *coro.Co) error {
		for n := 3; n > 0; n-- {
			fmt.Println("frame", s.Frame(), "shows", n)
			co.Wait(time.Second)
		}
		return nil
	})
	play(s, s.Start("race", func(co *coro.Co) error {
		if err := co.Await(countdown); err != nil {
			return err
		}
		fmt.Println("frame", s.Frame(), "go!")
		return nil
	}))
	// Output:
	// frame 1 shows 3
	// frame 11 shows 2
	// frame 21 shows 1
	// frame 31 go!
}

func ExampleGroup() {
	s := coro.New(coro.Options{})
	defer s.Close()

	cave := s.NewGroup("cave")
	drip := cave.Start("drip", func(co *coro.Co) error {
		defer fmt.Println("silence")
		for {
			fmt.Println("drip")
			co.WaitFrames(2)
		}
	})
	play(s, s.Start("leave", func(co *coro.Co) error {
		co.WaitFrames(3)
		cave.Stop()
		return nil
	}))
	fmt.Println(drip.Err())
	// Output:
	// drip
	// drip
	// silence
	// coro: task stopped
}

func ExampleQueue() {
	s := coro.New(coro.Options{})
	defer s.Close()

	chunks := s.NewQueue("chunks", coro.ByBacklog)
	var last *coro.Task
	for _, name := range []string{"north", "south"} {
		last = chunks.Enqueue(name, func(co *coro.Co) error {
			fmt.Println("frame", s.Frame(), name, "terrain")
			co.Checkpoint()
			fmt.Println("frame", s.Frame(), name, "trees")
			return nil
		})
	}
	play(s, last)
	// Output:
	// frame 1 north terrain
	// frame 2 north trees
	// frame 3 south terrain
	// frame 4 south trees
}

func ExampleScheduler_StartStep() {
	s := coro.New(coro.Options{})
	defer s.Close()

	var elapsed time.Duration
	play(s, s.StartStep("fade", func(dt time.Duration) (bool, error) {
		elapsed += dt
		fmt.Println("faded for", elapsed)
		return elapsed >= 300*time.Millisecond, nil
	}))
	// Output:
	// faded for 100ms
	// faded for 200ms
	// faded for 300ms
}

func ExampleCo_Go() {
	s := coro.New(coro.Options{})
	defer s.Close()

	play(s, s.Start("route", func(co *coro.Co) error {
		var route []string
		err := co.Go(func(ctx context.Context) error {
			route = []string{"town", "bridge", "cave"} // slow work, off the game loop
			return ctx.Err()
		})
		fmt.Println(route, err)
		return err
	}))
	// Output: [town bridge cave] <nil>
}

func ExampleCo_Every() {
	s := coro.New(coro.Options{})
	defer s.Close()

	s.Start("drum", func(co *coro.Co) error {
		for beat := range co.Every(25 * time.Millisecond) {
			fmt.Println("beat", beat, "in frame", s.Frame())
		}
		return nil
	})
	for range 11 {
		_ = s.Update(10 * time.Millisecond)
	}
	// Output:
	// beat 1 in frame 4
	// beat 2 in frame 6
	// beat 3 in frame 9
	// beat 4 in frame 11
}
