//go:build !js

package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/segue/segue/tracker"
	"github.com/segue/segue/transition"
)

// servePanel tracks m and serves the panel until stop, which logs the findings.
// Only the port can be chosen: the panel shows source paths, and has no password.
func servePanel(m *transition.Manager, port int) (stop func(), err error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("serve the tracker: %w (choose another -port)", err)
	}
	t := tracker.Attach(m, tracker.Options{})
	server := &http.Server{Handler: t.Handler(), ReadHeaderTimeout: 5 * time.Second}
	go func() { _ = server.Serve(listener) }() // ends with Close
	log.Printf("tracker: http://%s/", listener.Addr())

	return func() {
		server.Close()
		findings := t.Findings()
		for _, f := range findings {
			log.Print("finding: ", f)
		}
		log.Printf("tracker: %d findings", len(findings))
	}, nil
}
