package manifest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/chart"
	"github.com/segue/segue/internal/textfile"
)

// triggerSource says where the parts of a trigger stand.
type triggerSource struct {
	label  string
	at     *textfile.Node
	fields map[string]*textfile.Node // nil for the short form
	remove []reference
	faulty bool // a part could not be read, so the whole is not judged
}

// triggers reads an "on": for each event a scene's name, a trigger, or a list of those.
func (r *reader) triggers(n *textfile.Node, field string) (on []data.Trigger, sources []triggerSource) {
	if !n.Absent() && n.Kind != textfile.Object {
		r.Fail(n, field, `expected events and where they lead, such as "{start: town}", found %s`, n.Describe())
		return nil, nil
	}
	for key, value := range r.Entries(n, field) {
		event := strings.TrimSpace(key.Text)
		label := field + " " + textfile.Quote(event)
		items := r.items(value)
		if len(items) == 0 {
			r.Fail(key, label, "it leads nowhere; give it a scene's name or a trigger")
		}
		for _, item := range items {
			before := r.Count()
			t, source := r.trigger(item, label)
			t.Event, source.faulty = event, r.Count() > before
			on, sources = append(on, t), append(sources, source)
		}
	}
	return on, sources
}

func (r *reader) trigger(n *textfile.Node, label string) (data.Trigger, triggerSource) {
	source := triggerSource{label: label, at: n}
	if n.Kind != textfile.Object {
		return data.Trigger{To: r.name(n, label)}, source
	}
	f := r.Fields(n, label, "if", "to", "add", "back", "reload", "remove", "history", "fade")
	name := func(key string) string { // one left blank is a fault: a lock with no guard would open
		if f[key] == nil {
			return ""
		}
		return r.name(f[key], label+": "+key)
	}
	t := data.Trigger{
		If: name("if"), To: name("to"), Add: name("add"),
		Back:    r.flag(f["back"], label+": back"),
		Reload:  r.flag(f["reload"], label+": reload"),
		History: data.HistoryRule(r.Choice(f["history"], label+": history", string(data.HistorySkip), string(data.HistoryClear))),
	}
	source.fields = f
	source.remove, t.Remove = r.references(f["remove"], label+": remove")
	if !f["fade"].Absent() {
		t.Fade = new(data.Fade)
		*t.Fade = r.fade(f["fade"], label+": fade")
	}
	return t, source
}

// history reads how many changes are remembered. A faulty number counts as
// one, so that each "back" is not blamed too.
func (r *reader) history(n *textfile.Node) int {
	text := r.text(n, "history")
	if text == "" {
		return 0
	}
	count, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || count < 0 {
		r.Fail(n, "history", "expected how many changes to remember, such as 8, found %s", n.Describe())
		return 1
	}
	return count
}

// checkChart reports what breaks the rules of triggers and earlier names.
func (r *reader) checkChart(m *Manifest, global []triggerSource) {
	rules := chart.Rules{
		Declared: func(name string) bool { return r.sources[name] != nil },
		Unknown:  r.unknownTarget,
		History:  m.History,
	}
	r.checkTriggers(rules, m.On, global)
	var renamed []data.Scene
	for _, s := range r.scenes {
		if !s.fromFile {
			r.checkTriggers(rules, s.On, s.on)
		}
		if len(s.Was) > 0 && r.sources[s.Name] == s {
			renamed = append(renamed, data.Scene{Name: s.Name, Was: s.Was})
		}
	}
	for _, f := range rules.Check(renamed, nil) {
		s := r.sources[f.Scene]
		r.Fail(s.was[f.Index].at, s.label+": was", "%v", f.Err)
	}
}

func (r *reader) checkTriggers(rules chart.Rules, on []data.Trigger, sources []triggerSource) {
	for _, f := range rules.Check(nil, on) {
		source, key := sources[f.Index], strings.ToLower(string(f.Field))
		switch {
		case f.Field == chart.Whole && source.faulty:
		case f.Field == chart.Remove:
			r.Fail(source.remove[f.Item].at, source.label+": remove", "%v", f.Err)
		case source.fields[key] != nil:
			r.Fail(source.fields[key], source.label+": "+key, "%v", f.Err)
		default:
			r.Fail(source.at, source.label, "%v", f.Err)
		}
	}
}

func (r *reader) unknownTarget(name string) error {
	if word := strings.ToLower(name); word == "back" || word == "reload" {
		return fmt.Errorf("unknown scene %s; for the action, write {%s: true}", textfile.Quote(name), word)
	}
	return r.unknownScene(name, false)
}
