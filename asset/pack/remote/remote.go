package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"runtime"
	"time"

	"github.com/segue/segue/asset/pack/internal/index"
)

// Options configure [Open]. The zero value is the default.
type Options struct {
	// CacheDir is a folder in which downloaded files are kept between runs, under
	// "segue-cache". Empty means none. As wasm it is ignored: the browser has a
	// cache of its own.
	CacheDir string
	// CacheSize is the most bytes that the folder keeps. The files that were used
	// longest ago go first. The default is 1 GiB.
	CacheSize int64

	// Retries is how often a request is repeated after a failure that may pass.
	// The default is 4; negative means never.
	Retries int
	// Backoff is the pause before the first retry. It doubles each time, up to 20
	// times itself, which also bounds a host's Retry-After. The default is 250 ms.
	Backoff time.Duration
	// Stall is how long a request may receive nothing before it is given up. The
	// default is 10 s. A file is given up at its second stall.
	Stall time.Duration

	// Client makes the requests, for a host that needs a header or a certificate.
	// As wasm its transport must have no dialer, or Go does not use the browser's fetch.
	Client *http.Client
}

func (o Options) withDefaults() (Options, error) {
	if o.CacheSize < 0 || o.Backoff < 0 || o.Stall < 0 {
		return o, errors.New("the options CacheSize, Backoff and Stall must not be negative")
	}
	o.CacheSize = cmp.Or(o.CacheSize, 1<<30)
	o.Retries = max(0, cmp.Or(o.Retries, 4))
	o.Backoff = cmp.Or(o.Backoff, 250*time.Millisecond)
	o.Stall = cmp.Or(o.Stall, 10*time.Second)
	if o.Client == nil {
		o.Client = &http.Client{Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			MaxIdleConnsPerHost: 16, // with the usual 2, most readers would connect anew for each file
			IdleConnTimeout:     90 * time.Second,
		}}
	}
	return o, nil
}

// Open downloads the index of the pack whose folder is at url, and returns the
// pack's files. As wasm, url may be relative to the page. Its query, if any, goes
// with every request. ctx bounds only this call.
//
// The index answers Stat and ReadDir, and is not fetched again, so a game never
// mixes the files of two deployments. A file is downloaded when its content is
// first wanted, and closing it ends the download. The error for a file that the
// host lacks matches fs.ErrNotExist, and for one that is not what the index says,
// pack.ErrDamaged.
//
// Open and its result are safe from any goroutine. They block, so as wasm they
// must not be used inside a JavaScript callback.
func Open(ctx context.Context, url string, opts Options) (fs.FS, error) {
	fsys, err := open(ctx, url, opts)
	if err != nil {
		return nil, fmt.Errorf("segue: open the pack: %w", err)
	}
	return fsys, nil
}

func open(ctx context.Context, url string, opts Options) (*index.FS, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	h, err := newHost(url, opts)
	if err != nil {
		return nil, err
	}
	fetch := index.Fetch(h.file)
	if opts.CacheDir != "" && runtime.GOOS != "js" {
		c, err := openCache(opts.CacheDir, opts.CacheSize)
		if err != nil {
			return nil, fmt.Errorf("the cache folder: %w", err)
		}
		fetch = c.before(fetch)
	}
	x, err := h.index(ctx)
	if err != nil {
		return nil, err
	}
	return index.NewFS(x, fetch), nil
}
