//go:build e2e

package main

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/e2e"
	"github.com/segue/segue/tracker"
)

var (
	picture = flag.String("picture", "", "where TestPicture writes a PNG of the panel")
	theme   = flag.String("theme", "light", "the picture's theme: light or dark")
)

// openAfter plays the game in real time, and then opens its bare address.
func openAfter(t *testing.T, length time.Duration) *e2e.Page {
	m, err := newGame()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	tr := tracker.Attach(m, tracker.Options{})
	server := httptest.NewServer(routes(tr))
	t.Cleanup(server.Close)
	require.NoError(t, play(t.Context(), m, length))

	ended := make(chan error)
	go func() { ended <- play(t.Context(), m, 0) }()
	t.Cleanup(func() { assert.NoError(t, <-ended) })
	return e2e.Open(t, server.URL)
}

func TestTheBareAddressLeadsToThePanel(t *testing.T) {
	p := openAfter(t, tick)
	assert.Equal(t, "/debug/segue/ Segue tracker", e2e.Do(p, chromedp.Evaluate[string]("location.pathname + ' ' + document.title")))
}

func TestPicture(t *testing.T) {
	if *picture == "" {
		t.Skip("it runs only with -picture")
	}
	p := openAfter(t, 40*time.Second)
	e2e.Do(p, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: *theme}},
		})
		return err
	}))
	p.Resize(1400, 2200)
	e2e.Do(p, chromedp.WaitVisible(chromedp.CSS("#findings .entry")))
	height := e2e.Do(p, chromedp.Evaluate[int](fmt.Sprintf(`(async () => {
		const hitch = app.state.Findings.find(f => f.Name === 'wolf pack' && f.Problem === %q);
		await app.choose({second: secondOf(hitch.Worst), task: hitch.Seq, transition: app.state.Transitions.findLast(t => t.To === 'forest' && !t.Running).Number});
		return Math.ceil(document.body.getBoundingClientRect().height);
	})()`, tracker.ResumeTooLong), chromedp.EvalAwaitPromise))
	p.Resize(1400, height)
	require.NoError(t, os.WriteFile(*picture, e2e.Do(p, chromedp.CaptureScreenshot()), 0o644))
}
