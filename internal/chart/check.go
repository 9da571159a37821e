package chart

import (
	"errors"
	"fmt"
	"strings"

	"github.com/segue/segue/data"
)

// Field names the part of a declaration that a [Fault] is in, as Go spells it.
type Field string

// The fields. All but Was and Name are a trigger's.
const (
	Whole   Field = "" // the trigger as a whole
	If      Field = "If"
	To      Field = "To"
	Add     Field = "Add"
	Back    Field = "Back"
	Remove  Field = "Remove"
	History Field = "History"
	Fade    Field = "Fade"
	Was     Field = "Was"
	Name    Field = "Name" // the scene's own
)

// Fault is one thing that is wrong with a chart, and its place.
type Fault struct {
	Scene string // empty for a trigger that applies from any scene
	Index int    // of the trigger in its list, or of the name in Was
	Event string // the trigger's
	Field Field
	Item  int // within Remove
	Err   error
}

// Error gives the place as Go declares it: `scene "town": On[2] ("north"): To: ...`.
func (f Fault) Error() string {
	owner := fmt.Sprintf("scene %q: ", f.Scene)
	switch {
	case f.Field == Name:
		return owner + f.Err.Error()
	case f.Field == Was:
		return owner + "Was: " + f.Err.Error()
	case f.Scene == "":
		owner = "Config."
	}
	place := fmt.Sprintf("%sOn[%d] (%q)", owner, f.Index, f.Event)
	if f.Field != Whole {
		place += ": " + string(f.Field)
	}
	return place + ": " + f.Err.Error()
}

// Unwrap returns the fault without its place.
func (f Fault) Unwrap() error { return f.Err }

// Rules is what scenes and triggers are checked against. Its methods take time
// linear in their arguments, so scenes can be checked as they are added.
type Rules struct {
	// Declared reports whether a scene exists. Those being checked do.
	Declared func(scene string) bool
	// Unknown makes the error for a scene that does not, with its nearest name.
	Unknown func(scene string) error
	// History is how many changes the game remembers.
	History int
	// Renamed is the [Renames] of the scenes that were checked before.
	Renamed map[string]string
}

// Check returns the faults in the triggers that apply from any scene, and in
// the scenes' On and Was.
func (r Rules) Check(scenes []data.Scene, on []data.Trigger) []Fault {
	faults := r.checkTriggers(nil, "", on)
	for i := range scenes {
		faults = r.checkTriggers(faults, scenes[i].Name, scenes[i].On)
	}
	return append(faults, r.checkRenames(scenes)...)
}

func (r Rules) checkTriggers(faults []Fault, scene string, on []data.Trigger) []Fault {
	if len(on) == 0 {
		return faults
	}
	type condition struct{ event, guard string }
	seen := map[condition]bool{}
	for i, t := range on {
		fail := func(field Field, item int, err error) {
			if err != nil {
				faults = append(faults, Fault{scene, i, t.Event, field, item, err})
			}
		}
		switch {
		case strings.TrimSpace(t.Event) == "":
			fail(Whole, 0, errors.New("the event has no name"))
		case seen[condition{t.Event, ""}]:
			fail(Whole, 0, errors.New("it is never taken, because an earlier trigger for this event has no guard; put that one last"))
		case seen[condition{t.Event, t.If}]:
			fail(Whole, 0, fmt.Errorf("it is never taken, because an earlier trigger for this event has the same guard, %q", t.If))
		}
		seen[condition{t.Event, t.If}] = true
		r.checkAction(t, fail)
	}
	return faults
}

func (r Rules) checkAction(t data.Trigger, fail func(Field, int, error)) {
	fail(Whole, 0, checkOneAction(t))
	if t.To != "" && t.To != data.AnyScene {
		fail(To, 0, r.checkTarget(t.To))
	}
	if t.Add != "" {
		fail(Add, 0, r.checkTarget(t.Add))
	}
	for i, name := range t.Remove {
		fail(Remove, i, r.checkTarget(name))
	}
	if t.Back && r.History <= 0 {
		fail(Back, 0, errors.New("the game keeps no history to go back in; set its history to the number of changes to remember"))
	}
	if t.History != "" && t.History != data.HistorySkip && t.History != data.HistoryClear {
		fail(History, 0, fmt.Errorf("%q is neither %q nor %q", t.History, data.HistorySkip, data.HistoryClear))
	}
	if t.Fade != nil {
		fail(Fade, 0, CheckFade(*t.Fade))
	}
}

func checkOneAction(t data.Trigger) error {
	var actions []string
	for i, set := range [...]bool{t.To != "", t.Add != "", t.Back, t.Reload} {
		if set {
			actions = append(actions, [...]string{"to", "add", "back", "reload"}[i])
		}
	}
	switch {
	case len(actions) > 1:
		return fmt.Errorf("it has %s; a trigger does only one of these", strings.Join(actions, " and "))
	case len(actions) == 0 && len(t.Remove) == 0:
		return errors.New("it does nothing; give it one of to, add, back, reload and remove")
	}
	return nil
}

func (r Rules) checkTarget(name string) error {
	switch {
	case name == data.AnyScene:
		return errors.New(`only a change can go to "*"; name the scene`)
	case r.Declared(name):
		return nil
	}
	return r.Unknown(name)
}

// CheckGuards returns a fault for each trigger whose guard check refuses.
func CheckGuards(scenes []data.Scene, on []data.Trigger, check func(guard string) error) []Fault {
	var faults []Fault
	each := func(scene string, on []data.Trigger) {
		for i, t := range on {
			if t.If == "" {
				continue
			}
			if err := check(t.If); err != nil {
				faults = append(faults, Fault{Scene: scene, Index: i, Event: t.Event, Field: If, Err: err})
			}
		}
	}
	each("", on)
	for i := range scenes {
		each(scenes[i].Name, scenes[i].On)
	}
	return faults
}
