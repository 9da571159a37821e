package remote

import (
	"context"
	"fmt"
	"io/fs"
	"runtime"

	"github.com/segue/segue/asset/pack/internal/index"
)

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
