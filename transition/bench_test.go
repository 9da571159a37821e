package transition_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/transition"
)

// pictures adds n PNGs of 512 by 512. With a grain of 1 they are smooth and quick
// to decode; with more they are like painted art.
func pictures(b *testing.B, dir string, n, grain int, fsys fstest.MapFS) (paths []string) {
	rng := rand.New(rand.NewPCG(1, 1))
	img := image.NewNRGBA(image.Rect(0, 0, 512, 512))
	for y := range 512 {
		for x := range 512 {
			img.SetNRGBA(x, y, color.NRGBA{uint8(x/2 + rng.IntN(grain)), uint8(y/2 + rng.IntN(grain)), uint8((x ^ y) * (grain - 1)), uint8(255 - x/64)})
		}
	}
	var encoded bytes.Buffer
	require.NoError(b, png.Encode(&encoded, img))
	for i := range n {
		paths = append(paths, fmt.Sprintf("%s/%d.png", dir, i))
		fsys[paths[i]] = &fstest.MapFile{Data: encoded.Bytes()}
	}
	return paths
}

// decodeAll is the baseline: a bare pool that reads and decodes, and keeps the images.
func decodeAll(b *testing.B, fsys fs.FS, paths []string, workers int) time.Duration {
	runtime.GC()
	start, images := time.Now(), make([]image.Image, len(paths))
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for i := w; i < len(paths); i += workers {
				content, err := fs.ReadFile(fsys, paths[i])
				if err == nil {
					images[i], err = png.Decode(bytes.NewReader(content))
				}
				if err != nil {
					b.Error(err)
				}
			}
		})
	}
	wg.Wait()
	return time.Since(start)
}

// change runs a change at 60 updates a second, or with no pause if paced is
// false. It returns the time taken and, if paced, that of each Update.
func change(b *testing.B, m *transition.Manager, scene string, paced bool) (total time.Duration, updates []time.Duration) {
	ticker := time.NewTicker(time.Second / 60)
	defer ticker.Stop()
	start := time.Now()
	ticket, err := m.Change(scene)
	require.NoError(b, err)
	for {
		began := time.Now()
		err := m.Update(time.Second / 60)
		if paced {
			updates = append(updates, time.Since(began))
		}
		if require.NoError(b, err); ticket.Finished() {
			require.NoError(b, ticket.Err())
			return time.Since(start), updates
		}
		if paced {
			<-ticker.C
		}
	}
}

func median[T time.Duration | float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func ratio[T time.Duration | int64 | uint64](a, b T) float64 { return float64(a) / float64(b) }

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

func BenchmarkChangeToAHundredImages(b *testing.B) {
	b.Run("smooth", func(b *testing.B) { changeToAHundredImages(b, 1) })
	b.Run("painted", func(b *testing.B) { changeToAHundredImages(b, 4) })
}

func changeToAHundredImages(b *testing.B, grain int) {
	fsys := fstest.MapFS{}
	paths := pictures(b, "art", 100, grain, fsys)
	workers := max(1, runtime.GOMAXPROCS(0)-1)
	var vsPool, vsLoop []float64
	var totals, longest []time.Duration
	for b.Loop() {
		pool, onLoop := decodeAll(b, fsys, paths, workers), decodeAll(b, fsys, paths, 1)
		m, err := transition.New(transition.Config{FS: fsys, Scenes: []data.Scene{{Name: "gallery", Assets: []string{"art/*.png"}}}})
		require.NoError(b, err)
		runtime.GC()
		total, updates := change(b, m, "gallery", true)
		require.NoError(b, m.Close())
		totals, longest = append(totals, total), append(longest, slices.Max(updates))
		vsPool, vsLoop = append(vsPool, ratio(total, pool)), append(vsLoop, ratio(onLoop, slices.Max(updates)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(median(totals)), "change-ms")
	b.ReportMetric(median(vsPool), "x-bare-pool")
	b.ReportMetric(millis(slices.Max(longest)), "longest-update-ms")
	b.ReportMetric(slices.Min(vsLoop), "x-shorter-than-on-loop")
}

func BenchmarkPeakBytes(b *testing.B) {
	fsys := fstest.MapFS{}
	shared, cave, town := pictures(b, "shared", 5, 1, fsys), pictures(b, "cave", 10, 1, fsys), pictures(b, "town", 15, 1, fsys)
	scenes := []data.Scene{{Name: "cave", Assets: slices.Concat(shared, cave)}, {Name: "town", Assets: slices.Concat(shared, town)}}
	for name, loading := range map[string]transition.Loading{"AfterUnload": transition.AfterUnload, "BeforeFade": transition.BeforeFade} {
		b.Run(name, func(b *testing.B) {
			m, err := transition.New(transition.Config{FS: fsys, Scenes: scenes, Loading: loading})
			require.NoError(b, err)
			resident := func() (bytes int64) {
				for _, info := range m.Assets().Resident() {
					bytes += info.Bytes
				}
				return bytes
			}
			var peak, larger int64
			events.Subscribe(m.Events(), func(events.Progressed) { peak = max(peak, resident()) })
			for b.Loop() {
				for _, s := range scenes {
					change(b, m, s.Name, true)
					larger = max(larger, resident())
				}
			}
			require.NoError(b, m.Close())
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ratio(peak, larger), "x-larger-scene")
		})
	}
}

// cost is what one size of a scaling benchmark took.
type cost struct {
	time      time.Duration
	allocated uint64
	held      int64
}

// workload calls peak when it holds the most.
type workload func(peak func())

func measure(work workload) (c cost) {
	var before, after runtime.MemStats
	heap := liveHeap()
	runtime.ReadMemStats(&before)
	start := time.Now()
	work(func() {
		paused := time.Now()
		c.held = liveHeap() - heap
		start = start.Add(time.Since(paused))
	})
	c.time = time.Since(start)
	runtime.ReadMemStats(&after)
	c.allocated = after.TotalAlloc - before.TotalAlloc
	return c
}

// scale reports how the cost of ten times as much compares.
func scale(b *testing.B, small, large workload) {
	var times, allocated, held []float64
	var totals []time.Duration
	for b.Loop() {
		s, l := measure(small), measure(large)
		times, allocated = append(times, ratio(l.time, s.time)), append(allocated, ratio(l.allocated, s.allocated))
		held, totals = append(held, ratio(l.held, s.held)), append(totals, l.time)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(median(totals)), "large-ms")
	b.ReportMetric(median(times), "x-time")
	b.ReportMetric(median(allocated), "x-allocated")
	b.ReportMetric(median(held), "x-held")
}

// bigScene declares a scene of n small files, half of them by a glob, and an empty one.
func bigScene(n int) transition.Config {
	fsys, listed := fstest.MapFS{}, []string{"globbed/*"}
	for i := range n / 2 {
		listed = append(listed, fmt.Sprintf("listed/%d.bin", i))
		fsys[listed[i+1]], fsys[fmt.Sprintf("globbed/%d.bin", i)] = &fstest.MapFile{Data: []byte("x")}, &fstest.MapFile{Data: []byte("x")}
	}
	return transition.Config{FS: fsys, Scenes: []data.Scene{{Name: "big", Assets: listed}, {Name: "empty"}}}
}

// inAndOut enters the big scene and leaves it, and returns the time of each Update.
func inAndOut(b *testing.B, cfg transition.Config, paced bool, peak func()) []time.Duration {
	m, err := transition.New(cfg)
	require.NoError(b, err)
	_, in := change(b, m, "big", paced)
	require.Len(b, cfg.FS, m.Status().Preloads.Done)
	peak()
	_, out := change(b, m, "empty", paced)
	require.NoError(b, m.Close())
	return append(in, out...)
}

func BenchmarkFiftyThousandAssetsAgainstFiveThousand(b *testing.B) {
	sized := func(cfg transition.Config) workload { return func(peak func()) { inAndOut(b, cfg, false, peak) } }
	scale(b, sized(bigScene(5_000)), sized(bigScene(50_000)))
}

func BenchmarkUpdatesWithFiftyThousandAssets(b *testing.B) {
	const budget = 4 * time.Millisecond
	cfg := bigScene(50_000)
	var updates []time.Duration
	for b.Loop() {
		updates = append(updates, inAndOut(b, cfg, true, func() {})...)
	}
	slices.Sort(updates)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratio(updates[len(updates)*95/100], budget), "p95-x-budget")
	b.ReportMetric(ratio(updates[len(updates)*99/100], budget), "p99-x-budget")
	b.ReportMetric(ratio(updates[len(updates)-1], budget), "longest-x-budget")
}

// Each size declares and validates that many scenes, and visits every one.
func BenchmarkTenThousandScenesAgainstAThousand(b *testing.B) {
	sized := func(n int) workload {
		cfg := transition.Config{StrictNext: true}
		for i := range n {
			name, next := fmt.Sprint("room ", i), fmt.Sprint("room ", (i+1)%n)
			cfg.Scenes = append(cfg.Scenes, data.Scene{Name: name, Type: "room", Next: []string{next}})
			cfg.Routes = append(cfg.Routes, data.Route{From: name, To: next})
		}
		return func(peak func()) {
			m, err := transition.New(cfg)
			require.NoError(b, err)
			require.NoError(b, m.Handlers().Register("room", handlers.Base{}))
			require.NoError(b, m.Validate())
			for _, s := range cfg.Scenes {
				change(b, m, s.Name, false)
			}
			peak()
			require.NoError(b, m.Close())
		}
	}
	scale(b, sized(1_000), sized(10_000))
}

func BenchmarkFrame(b *testing.B) {
	for name, fade := range map[string]data.Fade{"idle": {}, "fading": {In: 1 << 62}} {
		b.Run(name, func(b *testing.B) {
			m, err := transition.New(transition.Config{Scenes: []data.Scene{{Name: "a", Type: "a"}}, Logger: slog.New(slog.DiscardHandler)})
			require.NoError(b, err)
			require.NoError(b, m.Handlers().Register("a", handlers.Funcs{}))
			_, err = m.Change("a", transition.WithFade(fade))
			require.NoError(b, err)
			require.NoError(b, m.Update(frame))
			b.ReportAllocs()
			for b.Loop() {
				err = m.Update(frame)
			}
			require.NoError(b, err)
			require.NoError(b, m.Close())
		})
	}
}
