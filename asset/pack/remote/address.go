//go:build !js

package remote

import (
	"net/http"
	"net/url"
)

func resolve(address string) (*url.URL, error) { return url.Parse(address) }

// askFresh asks the caches on the way for the host's current file.
func askFresh(r *http.Request) { r.Header.Set("Cache-Control", "no-cache") }
