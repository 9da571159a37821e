package tracker

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
)

// WriteTrace writes a snapshot as JSON in the Trace Event Format, which Perfetto
// opens. It has tracks for the game loop with every resume
// that is kept, the transitions, the assets, each coroutine's life, the sums per
// second, and the findings.
func (t *Tracker) WriteTrace(w io.Writer) error {
	s := t.Snapshot()
	var tr trace
	tr.addLoop(&s)
	tr.addTransitions(s.Transitions)
	tr.addAssets(s.Assets)
	tr.addLives(&s)
	tr.addSeconds(s.Seconds)
	for _, f := range s.Findings {
		tr.add(traceEvent{
			Phase: "i", Scope: "p", Category: "finding", Name: string(f.Problem) + ": " + f.Name, At: micros(f.First), Process: gameProcess,
			Args: traceArgs{"message": f.Message, "origin": f.Origin, "count": f.Count},
		})
	}
	if err := tr.write(w, s.Dropped); err != nil {
		return fmt.Errorf("tracker: write trace: %w", err)
	}
	return nil
}

// Viewers fold their tracks by process, so the many short ones have their own.
const (
	gameProcess = iota + 1
	livesProcess
)

// trace is a list of events in the making.
type trace struct {
	events  []traceEvent
	threads int
	pairs   int
}

type traceEvent struct {
	Name     string    `json:"name"`
	Category string    `json:"cat,omitempty"`
	Phase    string    `json:"ph"`
	At       micros    `json:"ts"`
	Duration *micros   `json:"dur,omitempty"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	ID       *localID  `json:"id2,omitempty"`
	Scope    string    `json:"s,omitempty"`
	Args     traceArgs `json:"args,omitempty"`
}

type traceArgs map[string]any

// localID pairs the start and end of an asynchronous event within its process.
type localID struct {
	Local string `json:"local"`
}

// micros is written in microseconds, the format's unit, down to the nanosecond.
type micros time.Duration

func (m micros) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(m)/1e3, 'f', -1, 64), nil
}

// slice is a stretch of time on a track.
type slice struct {
	category, name string
	start, end     time.Duration
	args           traceArgs
}

func (tr *trace) add(e traceEvent) { tr.events = append(tr.events, e) }

// addTrack writes slices as complete events. The format wants those of a thread
// to nest, so one that does not fit goes to a further thread of that name. Where
// nesting would mean nothing, no two share a moment on a thread.
func (tr *trace) addTrack(name string, nest bool, list []slice) {
	slices.SortStableFunc(list, func(a, b slice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	var lanes [][]time.Duration // the ends of what is open in each, innermost last
	for _, s := range list {
		lane := 0
		for ; lane < len(lanes); lane++ {
			open := lanes[lane]
			for len(open) > 0 && open[len(open)-1] <= s.start {
				open = open[:len(open)-1]
			}
			if lanes[lane] = open; len(open) == 0 || nest && s.end <= open[len(open)-1] {
				break
			}
		}
		thread := tr.threads + 10 + lane // clear of the ids of the processes
		if lane == len(lanes) {
			lanes = append(lanes, nil)
			title := name
			if lane > 0 {
				title += " " + strconv.Itoa(lane+1)
			}
			tr.add(traceEvent{Phase: "M", Name: "thread_name", Process: gameProcess, Thread: thread, Args: traceArgs{"name": title}})
		}
		lanes[lane] = append(lanes[lane], s.end)
		duration := micros(s.end - s.start)
		tr.add(traceEvent{
			Phase: "X", Category: s.category, Name: s.name, At: micros(s.start), Duration: &duration,
			Process: gameProcess, Thread: thread, Args: s.args,
		})
	}
	tr.threads += len(lanes)
}

// addAsync writes a slice that may overlap any other.
func (tr *trace) addAsync(process int, s slice) {
	tr.pairs++
	e := traceEvent{Category: s.category, Name: s.name, Process: process, ID: &localID{fmt.Sprintf("%#x", tr.pairs)}}
	begin, end := e, e
	begin.Phase, begin.At, begin.Args = "b", micros(s.start), s.args
	end.Phase, end.At = "e", micros(s.end)
	tr.events = append(tr.events, begin, end)
}

func (tr *trace) addLoop(s *Snapshot) {
	var list []slice
	for _, f := range s.SlowFrames {
		args := traceArgs{"frame": f.Number}
		for i, c := range f.Ran {
			args[fmt.Sprintf("ran %02d", i+1)] = fmt.Sprintf("%s %s: %v", c.Kind, c.Name, c.Time)
		}
		list = append(list, slice{"frame", "frame over budget", f.At, f.At + f.Duration, args})
	}
	tr.addTrack("slow frames", false, list)

	list = nil
	for _, t := range s.Tasks {
		if t.Kind == "call" {
			continue // its resumes are those of its coroutine
		}
		for _, r := range t.History {
			args := traceArgs{"seq": t.Seq, "frame": r.Frame, "then": cmp.Or(r.Wait, "ended")}
			list = append(list, slice{t.Kind, t.Name, r.At, r.At + r.Duration, args})
		}
	}
	tr.addTrack("resumes", true, list)
}

func (tr *trace) addTransitions(transitions []Transition) {
	var list []slice
	for _, t := range transitions {
		list = append(list, slice{"transition", t.title(), t.Start, t.End, withError(traceArgs{"number": t.Number}, t.Err)})
		for _, s := range t.Stages {
			list = append(list, slice{"stage", s.Name, s.Start, s.End, nil})
		}
		for _, h := range t.Hooks {
			list = append(list, slice{"hook", h.Name, h.Start, h.End, traceArgs{"seq": h.Seq}})
		}
	}
	tr.addTrack("transitions", true, list)
}

func (tr *trace) addAssets(spans []AssetSpan) {
	var onLoop, onWorkers []slice
	for _, a := range spans {
		s := slice{"asset", a.Phase + " " + a.Path, a.Start, a.End, withError(traceArgs{"background": a.Background}, a.Err)}
		if a.Phase == "finish" || a.Phase == "dispose" {
			s.args["bytes"] = a.Bytes
			onLoop = append(onLoop, s)
			continue
		}
		onWorkers = append(onWorkers, s)
		if a.Phase == "decode" {
			tr.addAsync(gameProcess, slice{"asset", "wait for a worker", a.Asked, a.Start, traceArgs{"path": a.Path}})
		}
	}
	tr.addTrack("assets on the loop", false, onLoop)
	tr.addTrack("asset worker", false, onWorkers)
}

func (tr *trace) addLives(s *Snapshot) {
	for _, t := range s.Tasks {
		end := t.End
		if t.Outcome == "" {
			end = max(s.Now, t.Start)
		}
		tr.addAsync(livesProcess, slice{t.Kind, t.Name, t.Start, end, withError(traceArgs{
			"seq": t.Seq, "parent": t.Parent, "origin": t.Origin, "outcome": cmp.Or(t.Outcome, "alive"), "resumes": t.Resumes,
		}, t.Err)})
	}
}

func (tr *trace) addSeconds(seconds []Second) {
	for _, s := range seconds {
		count := func(name string, value float64) {
			at := micros(time.Duration(s.Index) * time.Second)
			tr.add(traceEvent{Phase: "C", Name: name, At: at, Process: gameProcess, Args: traceArgs{"per second": value}})
		}
		count("starts", float64(s.Starts))
		count("ends", float64(s.Ends))
		count("resumes", float64(s.Resumes))
		count("milliseconds", s.Time.Seconds()*1e3)
	}
}

func withError(args traceArgs, err string) traceArgs {
	if err != "" {
		args["error"] = err
	}
	return args
}

// write puts one event on each line.
func (tr *trace) write(w io.Writer, dropped Limits) error {
	tr.add(traceEvent{Phase: "M", Name: "process_name", Process: gameProcess, Args: traceArgs{"name": "game"}})
	tr.add(traceEvent{Phase: "M", Name: "process_name", Process: livesProcess, Args: traceArgs{"name": "coroutine lives"}})
	out := bufio.NewWriter(w) // it remembers an error until Flush
	enc, before := json.NewEncoder(out), `{"traceEvents":[`
	for _, e := range tr.events {
		_, _ = out.WriteString(before)
		if err := enc.Encode(e); err != nil {
			return err
		}
		before = ","
	}
	_, _ = out.WriteString(`],"displayTimeUnit":"ms","otherData":{"dropped":`)
	if err := enc.Encode(dropped); err != nil {
		return err
	}
	_, _ = out.WriteString("}}\n")
	return out.Flush()
}
