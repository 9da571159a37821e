package main

import (
	"context"
	"os"

	"github.com/segue/segue/cmd/segue/internal/cli"
	"github.com/segue/segue/cmd/segue/internal/term"
)

func main() {
	streams := cli.Streams{Out: os.Stdout, Err: os.Stderr, Interactive: term.Interactive(os.Stderr)}
	os.Exit(cli.Main(context.Background(), os.Args[1:], streams))
}
