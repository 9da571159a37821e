// Framebench measures the worst frame of a change between two levels, each of
// 40 PNGs of 512×512 with half of them shared. In the same run it makes the same
// change the usual way, by loading the level inside one Update, and prints both.
//
//	go run ./examples/framebench
//
// It also runs as WebAssembly, where it prints to the console.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
)

const screenWidth, screenHeight = 640, 360

func main() {
	rounds := flag.Int("rounds", 5, "changes to measure with each method")
	singleThread := flag.Bool("single-thread", false, "run Ebitengine on one thread")
	flag.Parse()
	if *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
	if err := run(*rounds, *singleThread); err != nil {
		log.Fatal(err)
	}
}

func run(rounds int, singleThread bool) error {
	files, err := paintLevels()
	if err != nil {
		return err
	}
	segue, err := newSegue(files, singleThread)
	if err != nil {
		return err
	}
	b := newBench(files, rounds,
		&trial{name: "segue", method: segue},
		&trial{name: "blocking", method: newBlocking(files, false)},
		&trial{name: "blocking, keeps shared", method: newBlocking(files, true)})

	fmt.Printf("two levels of %d PNGs of %d×%d, %d shared; %d changes with each method\n",
		perLevel, imageSize, imageSize, shared, rounds)
	ebiten.SetWindowTitle("Segue frame benchmark")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	if err := ebiten.RunGameWithOptions(b, &ebiten.RunGameOptions{SingleThread: singleThread}); err != nil {
		return err
	}
	return report(os.Stdout, b.trials)
}
