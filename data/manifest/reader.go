package manifest

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/textfile"
)

// reader turns a file's tree into a Manifest, and collects the faults.
type reader struct {
	textfile.Checker
	fsys fs.FS
	dir  string // the manifest's, which its paths start from

	scenes  []*sceneSource // in order, those without a usable name too
	sources map[string]*sceneSource
}

// sceneSource is a scene with the places where its parts stand.
type sceneSource struct {
	data.Scene
	*places
	label      string // starts its messages
	name, typ  *textfile.Node
	with, next []reference
	was        []reference
	on         []triggerSource
	fromFile   bool // a copy of an entry of "sceneFiles", which is checked in its place
}

// places is what a Manifest remembers of a scene's source.
type places struct {
	at               textfile.Position
	paths, typePaths pathSources
}

// reference is the name of a scene where it is used.
type reference struct {
	name string
	at   *textfile.Node
}

// pathSources says where each path is first declared.
type pathSources map[string]textfile.Position

func (r *reader) manifest(root *textfile.Node) *Manifest {
	switch {
	case root.Absent():
		r.Fail(root, "", `the file is empty; a manifest starts with "version: 1" and "scenes:"`)
		return nil
	case root.Kind != textfile.Object:
		r.Fail(root, "", `expected keys such as "version" and "scenes", found %s`, root.Describe())
		return nil
	case !r.Version(root):
		return nil
	}
	f := r.Fields(root, "", "$schema", "version", "fade", "types", "scenes", "routes", "history", "on", "sceneFiles")
	items := r.items(f["scenes"])
	r.sources = make(map[string]*sceneSource, len(items))
	for _, item := range items {
		r.scene(item)
	}
	fileScenes, ok := r.sceneFiles(f["sceneFiles"])
	if !ok || !r.applyTypes(f["types"]) {
		return nil
	}
	on, onSources := r.triggers(f["on"], "on")
	m := &Manifest{
		Routes: r.routes(f["routes"]), Fade: r.fade(f["fade"], "fade"),
		On: on, History: r.history(f["history"]), fileScenes: fileScenes,
	}
	r.checkReferences()
	r.checkCycles()
	r.checkChart(m, onSources)
	m.places = make(map[string]*places, len(r.sources))
	if len(r.sources) > 0 {
		m.Scenes = make([]data.Scene, 0, len(r.sources))
	}
	for _, s := range r.scenes {
		if r.sources[s.Name] == s {
			m.Scenes = append(m.Scenes, s.Scene)
			m.places[s.Name] = s.places
		}
	}
	return m
}

func (r *reader) scene(n *textfile.Node) {
	if n.Kind != textfile.Object {
		r.Fail(n, "scenes", `expected a scene such as "name: title", found %s`, n.Describe())
		return
	}
	s := &sceneSource{label: "scene", name: n, places: &places{paths: pathSources{}}}
	if name := textfile.Find(n, "name"); !name.Absent() && strings.TrimSpace(name.Text) != "" {
		s.label = "scene " + textfile.Quote(strings.TrimSpace(name.Text))
	}
	f := r.Fields(n, s.label, "name", "type", "map", "assets", "with", "next", "persistent", "modal", "environment", "props", "on", "was")
	r.declare(s, f["name"])
	r.sceneBody(s, f)
}

// sceneBody reads all of a scene but its name.
func (r *reader) sceneBody(s *sceneSource, f map[string]*textfile.Node) {
	s.typ, s.Type = f["type"], data.SceneType(r.text(f["type"], s.label+": type"))
	s.Map = r.path(f["map"], s.label+": map", s.paths)
	s.Environment = r.path(f["environment"], s.label+": environment", s.paths)
	s.Assets = r.paths(f["assets"], s.label+": assets", s.paths)
	s.with, s.With = r.references(f["with"], s.label+": with")
	s.next, s.Next = r.references(f["next"], s.label+": next")
	s.Persistent = r.flag(f["persistent"], s.label+": persistent")
	s.Modal = r.flag(f["modal"], s.label+": modal")
	s.Props = r.Values(f["props"], s.label+": props", parseNumber)
	s.On, s.on = r.triggers(f["on"], s.label+": on")
	s.was, s.Was = r.references(f["was"], s.label+": was")
	r.scenes = append(r.scenes, s)
}

// declare gives s its name, and records it if that is usable.
func (r *reader) declare(s *sceneSource, name *textfile.Node) {
	if name == nil {
		r.Fail(s.name, s.label, `it has no "name"`)
		return
	}
	s.name, s.at, s.Name = name, name.Position, r.name(name, "scene: name")
	switch first := r.sources[s.Name]; {
	case s.Name == "":
	case s.Name == data.AnyScene:
		r.Fail(name, s.label, `"*" stands for any scene in a route; choose another name`)
	case first != nil:
		r.Fail(name, "", "duplicate %s; the first is on line %d", s.label, first.name.Line)
	default:
		r.sources[s.Name] = s
	}
}

// items returns a list without its entries that were left blank.
func (r *reader) items(n *textfile.Node) []*textfile.Node {
	list := r.List(n)
	items := make([]*textfile.Node, 0, len(list))
	for _, item := range list {
		if item.Kind != textfile.Null || item.Text != "" {
			items = append(items, item)
		}
	}
	return items
}

// text returns any scalar as it was typed, so that 01 and no are names too.
func (r *reader) text(n *textfile.Node, field string) string {
	if n.Absent() {
		return ""
	}
	if n.Kind == textfile.List || n.Kind == textfile.Object {
		r.Fail(n, field, "expected one value, found %s", n.Describe())
	}
	return strings.TrimSpace(n.Text)
}

// name is text that must be there.
func (r *reader) name(n *textfile.Node, field string) string {
	name := r.text(n, field)
	switch {
	case n.Kind == textfile.Null && n.Text != "":
		r.Fail(n, field, "%s means no value; if it is a name, put it in quotes", n.Text)
	case name == "" && n.Kind != textfile.List && n.Kind != textfile.Object:
		r.Fail(n, field, "it is empty")
	}
	return name
}

func (r *reader) references(n *textfile.Node, field string) (refs []reference, names []string) {
	for _, item := range r.items(n) {
		if name := r.name(item, field); name != "" {
			refs, names = append(refs, reference{name, item}), append(names, name)
		}
	}
	return refs, names
}

// path returns an optional path, and notes its place in sources.
func (r *reader) path(n *textfile.Node, field string, sources pathSources) string {
	if r.text(n, field) == "" && (n == nil || n.Escape == 0) {
		return ""
	}
	path := r.Path(n, field, r.dir)
	if _, seen := sources[path]; !seen && path != "" {
		sources[path] = n.Position
	}
	return path
}

func (r *reader) paths(n *textfile.Node, field string, sources pathSources) (paths []string) {
	for _, item := range r.items(n) {
		if r.name(item, field) == "" {
			continue
		}
		if path := r.path(item, field, sources); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *reader) flag(n *textfile.Node, field string) bool {
	switch strings.ToLower(r.text(n, field)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off", "":
	default:
		r.Fail(n, field, "expected true or false, found %s", n.Describe())
	}
	return false
}

// parseNumber gives a number the type that the same literal has in Go.
func parseNumber(text string) (any, error) {
	if strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".eE") {
		if i, err := strconv.ParseInt(text, 0, 0); err == nil {
			return int(i), nil
		}
		return nil, errors.New("does not fit an int; put it in quotes to keep it as text")
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f, nil
	}
	return nil, errors.New("does not fit a float64; put it in quotes to keep it as text")
}
