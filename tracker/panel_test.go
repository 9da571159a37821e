package tracker_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/tracker"
)

func get(tr *tracker.Tracker, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	tr.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
	return w
}

// pageState is what the page's script is given.
type pageState struct {
	Seconds []tracker.Second
	Assets  []tracker.AssetSpan
	Tasks   []struct {
		Name    string
		History []tracker.Resume
		Stack   int
	}
	Stacks [][]tracker.Caller
}

func TestHandlerAnswers(t *testing.T) {
	_, tr := tracked(t, tracker.Options{}) // before the first frame
	for _, c := range []struct {
		method, target string
		status         int
		kind, body     string
	}{
		{"GET", "/", 200, "text/html", "<title>Segue tracker"},
		{"GET", "/any/prefix", 200, "text/html", "<title>Segue tracker"},
		{"HEAD", "/", 200, "text/html", ""},
		{"GET", "/any/prefix/?view=report", 200, "text/html", `"Seconds":[`},
		{"GET", "/?view=trace", 200, "application/json", `"traceEvents"`},
		{"GET", "/?view=state&second=99999999999&task=7&transition=7", 200, "application/json", `"Seconds":[`},
		{"GET", "/?view=state&second=soon", 400, "text/plain", `second must be a whole number`},
		{"GET", "/?view=state&task=-1", 400, "text/plain", `task must be a whole number`},
		{"GET", "/?view=nope", 404, "text/plain", "use report or trace"},
		{"POST", "/", 405, "text/plain", "read-only"},
		{"DELETE", "/?view=state", 405, "text/plain", "read-only"},
	} {
		t.Run(c.method+" "+c.target, func(t *testing.T) {
			w := httptest.NewRecorder()
			tr.Handler().ServeHTTP(w, httptest.NewRequest(c.method, c.target, nil))
			assert.Equal(t, c.status, w.Code)
			assert.Contains(t, w.Header().Get("Content-Type"), c.kind)
			assert.Contains(t, w.Body.String(), c.body)
		})
	}
}

func TestLivePageIsSentOnlyWhatItShows(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	for _, scene := range []string{"town", "cave"} {
		g.Tasks().Start("in "+scene, g.once(0))
		g.visit(scene)
		g.play(time.Second)
	}
	g.Tasks().Start("now", sleepForever)
	g.frames(1)
	for query, want := range map[string]string{
		"":                               "in cave, town.OnExit, cave.OnEnter; 2",
		"&second=0&transition=1":         "in town, town.OnEnter; 1",
		"&second=2":                      "now; 2",
		"&second=9&task=1":               "in town*, now; 2",
		"&second=0&task=99&transition=9": "in town, town.OnEnter; ",
	} {
		var state pageState
		require.NoError(t, json.Unmarshal(get(tr, "/?view=state"+query).Body.Bytes(), &state))
		var names []string
		for _, task := range state.Tasks {
			if len(task.History) > 0 && len(state.Stacks[task.Stack]) > 0 {
				task.Name += "*"
			}
			names = append(names, task.Name)
		}
		got := strings.Join(names, ", ") + "; "
		if n := len(state.Assets); n > 0 {
			assert.Equal(t, state.Assets[0].Transition, state.Assets[n-1].Transition)
			got += string(rune('0' + state.Assets[0].Transition))
		}
		assert.Equal(t, want, got, query)
		assert.Len(t, state.Seconds, 3)
	}
}

func TestReportHoldsNamesAsTextAndRefersToNothing(t *testing.T) {
	_, tr := hostileGame(t)
	var b bytes.Buffer
	require.NoError(t, tr.WriteReport(&b))
	report := b.String()

	embedded := regexp.MustCompile(`(?s)<script id="state" type="application/json">(.*?)</script>`).FindStringSubmatch(report)
	require.NotNil(t, embedded)
	assert.NotContains(t, embedded[1], "<")
	var state pageState
	require.NoError(t, json.Unmarshal([]byte(embedded[1]), &state))
	assert.Equal(t, hostile, state.Tasks[1].Name)
	assert.Equal(t, 2, strings.Count(report, "</script>"))
	assert.NotRegexp(t, `https?:|\ssrc=|@import|url\(`, strings.Replace(report, embedded[1], "", 1))
}

// stalledClient takes no bytes until it is released.
type stalledClient struct {
	httptest.ResponseRecorder
	stalled func()
	release <-chan struct{}
}

func (c *stalledClient) WriteString(s string) (int, error) { return c.Write([]byte(s)) }

func (c *stalledClient) Write([]byte) (int, error) {
	c.stalled()
	<-c.release
	return 0, io.ErrClosedPipe
}

func TestStalledClientHoldsUpNeitherTheGameNorOtherReaders(t *testing.T) {
	g, tr := hostileGame(t)
	release := make(chan struct{})
	var stalled, served sync.WaitGroup
	for _, target := range []string{"/", "/?view=state", "/?view=report", "/?view=trace"} {
		stalled.Add(1)
		client := &stalledClient{stalled: sync.OnceFunc(stalled.Done), release: release}
		served.Go(func() { tr.Handler().ServeHTTP(client, httptest.NewRequest(http.MethodGet, target, nil)) })
	}
	stalled.Wait()
	g.visit("town", "cave")
	assert.Len(t, tr.Snapshot().Transitions, 3)
	tr.Detach()
	close(release)
	served.Wait()
}

func TestWritersReportAFailedWrite(t *testing.T) {
	_, tr := hostileGame(t)
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	assert.ErrorIs(t, tr.WriteReport(writer), io.ErrClosedPipe)
	assert.ErrorIs(t, tr.WriteTrace(writer), io.ErrClosedPipe)
}

func TestLivePageIsSentTheResidentAssetsOnlyIfItLacksThem(t *testing.T) {
	g, tr := tracked(t, tracker.Options{})
	g.visit("town")
	tr.Detach() // so that the list is not renewed
	run := tr.Snapshot().Run
	for query, want := range map[string]int{"": 2, "&listing=1&run=" + run: 0, "&listing=7&run=" + run: 2, "&listing=1&run=other": 2} {
		var state struct{ Resident []json.RawMessage }
		require.NoError(t, json.Unmarshal(get(tr, "/?view=state"+query).Body.Bytes(), &state))
		assert.Len(t, state.Resident, want, query)
	}
}
