// Serve builds the adventure for the browser, packs its assets, and serves both
// on 127.0.0.1 until it is interrupted. Run it anywhere in the repository:
//
//	go run ./examples/adventure/serve
//
// With -out the site stays in that folder, ready for any static host.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

func main() {
	port := flag.Int("port", 8080, "the `port` on 127.0.0.1; 0 picks a free one")
	out := flag.String("out", "", "build the site in this `folder`, and keep it (default: a temporary one)")
	flag.Parse()
	if err := run(*port, *out); err != nil {
		log.Fatal(err)
	}
}

func run(port int, site string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w (choose another -port)", err)
	}
	defer listener.Close()
	if site == "" {
		if site, err = os.MkdirTemp("", "adventure"); err != nil {
			return err
		}
		defer os.RemoveAll(site)
	}
	if err := build(ctx, site); err != nil {
		return err
	}

	server := &http.Server{Handler: http.FileServer(http.Dir(site)), ReadHeaderTimeout: 5 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	log.Printf("serving http://%s/", listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
