package transition

import (
	"cmp"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
)

// visit is the manager's record of one stay in a scene.
type visit struct {
	handlers.Visit
	order int // its place in the stack, which recovery keeps; 0 for the base

	environment *data.Environment // from LoadMap on
	live        bool
	leaving     bool // gets no OnUpdate
	exiting     bool // its OnExit runs, and may need its tasks
	suspended   bool // stays paused until the running request is decided
	paused      bool
	awake       uint64 // the frame in which it entered or resumed
	results     []result
}

// result is news of a modal that left, kept until the scene is not paused.
type result struct {
	from  string
	value any
}

func (v *visit) isBase() bool  { return v.order == 0 }
func (v *visit) isModal() bool { return v.Scene.Modal && !v.isBase() }

// survives reports whether the visit outlasts a change of the base scene.
func (v *visit) survives() bool { return v.Scene.Persistent && !v.isBase() }

func byOrder(a, b *visit) int { return cmp.Compare(a.order, b.order) }

// stack is some visits, bottom to top. It is replaced and never changed, so a
// copy is a snapshot.
type stack []*visit

func (s stack) with(visits ...*visit) stack {
	s = slices.Concat(s, visits)
	slices.SortStableFunc(s, byOrder)
	return s
}

func (s stack) filter(keep func(*visit) bool) stack {
	return slices.DeleteFunc(slices.Clone(s), func(v *visit) bool { return !keep(v) })
}

func (s stack) find(scene string) *visit {
	for _, v := range s {
		if v.Scene.Name == scene {
			return v
		}
	}
	return nil
}

func (s stack) base() *visit {
	if len(s) > 0 && s[0].isBase() {
		return s[0]
	}
	return nil
}

// names returns the base scene's name, or "", and those of the others.
func (s stack) names() (base string, additive []string) {
	for _, v := range s {
		if v.isBase() {
			base = v.Scene.Name
		} else {
			additive = append(additive, v.Scene.Name)
		}
	}
	return base, additive
}

// ceiling is the order of the top modal, below which everything is paused.
func (s stack) ceiling() int {
	for _, v := range slices.Backward(s) {
		if v.isModal() {
			return v.order
		}
	}
	return 0
}

// stranded reports whether nothing is left to play: no scene, or only a HUD.
func (s stack) stranded() bool {
	return !slices.ContainsFunc(s, func(v *visit) bool { return !v.survives() })
}

func (s stack) environment() (env data.Environment) {
	for _, v := range s {
		if v.environment != nil {
			env = v.environment.Over(env)
		}
	}
	return env
}

// arrange works out what a request does to the stack: who leaves, and which of
// party, the named scene and those that enter with it, arrive.
func (s stack) arrange(r *request, party []data.Scene) (leaving stack, arriving []data.Scene) {
	leaving = s.filter(func(v *visit) bool {
		switch named := len(party) > 0 && v.Scene.Name == party[0].Name; {
		case r.kind == data.Close || slices.Contains(r.remove, v.Scene.Name):
			return true
		case r.replacesBase():
			return !v.survives() || named
		default:
			return r.kind == data.Remove && v.Scene.Name == r.scene
		}
	})
	for i, scene := range party {
		if v := s.find(scene.Name); v == nil || slices.Contains(leaving, v) {
			arriving = append(arriving, scene)
		} else if i == 0 {
			break // adding a live scene does nothing
		}
	}
	return leaving, arriving
}
