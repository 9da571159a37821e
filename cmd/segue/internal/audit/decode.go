package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/asset/tiled"
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
	"github.com/segue/segue/internal/textfile"
)

// maxWorkers bounds the images that are in memory at once, of up to 256 MiB each.
const maxWorkers = 8

// decoder loads the files of an inventory a few at a time. Of an image it keeps
// the bounds and of a map nothing; tilesets and templates stay, for the maps
// that share them.
type decoder struct {
	cache  *store.Cache
	kept   *store.Scope
	files  *standIns
	isMap  map[string]bool
	faults sync.Map // the first store.Span with an error, by path
	wake   chan struct{}
}

// decode adds a problem to inv for each of its files that does not decode.
func decode(inv *inventory, scenes []data.Scene) error {
	d := &decoder{files: &standIns{fsys: inv.project.FS}, isMap: map[string]bool{}, wake: make(chan struct{}, 1)}
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	m, err := loaderFor(inv.project, scenes, d.files, workers)
	if err != nil {
		return err
	}
	m.Assets().Register(asset.Loader{Decode: decodeBounds}, fspath.ImageExtensions()...)
	d.cache = *seam.Of(m.Assets())
	d.kept = d.cache.NewScope("kept")
	defer d.cache.Observe(d.observe)()
	for path := range inv.faulty {
		d.replace(path)
	}
	for _, s := range scenes {
		d.isMap[s.Map] = true
	}
	paths := decodable(inv, scenes)
	for window := range slices.Chunk(paths, 2*workers) {
		d.load(window)
	}
	for _, path := range paths {
		if fault, ok := d.faults.Load(path); ok {
			inv.reportBroken(path, fault.(store.Span).Err)
		}
	}
	return m.Close()
}

func (inv *inventory) reportBroken(path string, err error) {
	inv.unread = inv.unread || !hasExtension(path, fspath.ImageExtensions())
	inv.report(inv.found[path], &fs.PathError{Op: "decode", Path: path, Err: err})
}

func hasExtension(path string, extensions []string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(extensions, func(ext string) bool { return strings.HasSuffix(path, ext) })
}

// decodable returns the files that Segue has a decoder for. Those that others
// depend on come first, so that each is tried once even if it fails.
func decodable(inv *inventory, scenes []data.Scene) []string {
	kinds := [][]string{fspath.ImageExtensions(), {".tsx", ".tsj"}, {".tx", ".tj"}, inv.project.TiledExt, {".tmx", ".tmj"}}
	rank := map[string]int{}
	for path := range inv.found {
		if i := slices.IndexFunc(kinds, func(extensions []string) bool { return hasExtension(path, extensions) }); i >= 0 {
			rank[path] = i
		}
	}
	for _, s := range scenes {
		if _, ok := inv.found[s.Environment]; ok {
			rank[s.Environment] = len(kinds)
		}
	}
	return slices.SortedFunc(maps.Keys(rank), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), strings.Compare(a, b))
	})
}

func decodeBounds(_ context.Context, f asset.File) (any, error) {
	img, err := asset.DecodeImage(f)
	if err != nil {
		return nil, err
	}
	return img.Bounds(), nil
}

// observe notes the faults that a survey cannot find.
func (d *decoder) observe(s store.Span) {
	if s.Err != nil && s.Phase != store.Probe && !errors.Is(s.Err, context.Canceled) {
		d.faults.LoadOrStore(s.Path, s)
	}
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// load tries some files together, and then alone those that only failed for
// the fault of another, which by then has a stand-in.
func (d *decoder) load(paths []string) {
	for _, path := range d.try(paths) {
		if len(d.try([]string{path})) > 0 {
			d.replace(path)
		}
	}
}

// try returns the files that failed with no fault of their own.
func (d *decoder) try(paths []string) (blameless []string) {
	scope := d.cache.NewScope("window")
	d.await(scope.Load(store.Request{Files: paths}))
	var shared, broken []string
	for _, path := range paths {
		value, err := scope.Get(path)
		switch value := value.(type) {
		case image.Rectangle, *tiled.Tileset, *tiled.Template:
			shared = append(shared, path)
		case []byte:
			d.checkJSONMap(path, value)
		}
		if err == nil {
			continue
		}
		// Finish joins a file to its dependencies, and a stand-in can make that fail.
		if fault, ok := d.faults.Load(path); ok &&
			(fault.(store.Span).Phase == store.Decode || !slices.ContainsFunc(scope.Paths(), d.files.has)) {
			broken = append(broken, path)
		} else {
			d.faults.Delete(path)
			blameless = append(blameless, path)
		}
	}
	d.await(d.kept.Load(store.Request{Files: shared}))
	scope.Release()
	for d.cache.Step() {
		continue
	}
	for _, path := range broken {
		d.replace(path)
	}
	return blameless
}

// replace puts a stand-in in the place of a file that is known to fail. So it
// is not tried again for each map that needs it, and those maps are decoded.
func (d *decoder) replace(path string) {
	d.files.add(path)
	d.cache.Bind(path, leafLoader())
}

// checkJSONMap catches a map that is too damaged to be known for one of Tiled's.
func (d *decoder) checkJSONMap(path string, content []byte) {
	if !d.isMap[path] || !hasExtension(path, []string{".json"}) {
		return
	}
	text, fault := textfile.Decode(content)
	if fault != nil {
		d.faults.Store(path, store.Span{Err: fault})
	} else if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		d.faults.Store(path, store.Span{Err: fmt.Errorf("the map is not valid JSON: %w", err)})
	}
}

func (d *decoder) await(batch *store.Batch) {
	for !batch.Progress().Finished {
		if !d.cache.Step() {
			select {
			case <-d.wake:
			case <-time.After(time.Millisecond): // a worker's chores are not observed
			}
		}
	}
}
