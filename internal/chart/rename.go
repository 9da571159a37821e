package chart

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/segue/segue/data"
)

// Renames yields each earlier name of the scenes, with the present one.
func Renames(scenes []data.Scene) iter.Seq2[string, string] {
	return func(yield func(was, name string) bool) {
		for i := range scenes {
			for _, was := range scenes[i].Was {
				if !yield(was, scenes[i].Name) {
					return
				}
			}
		}
	}
}

// checkRenames makes sure that a name in a save means one scene.
func (r Rules) checkRenames(scenes []data.Scene) (faults []Fault) {
	renamed := map[string]string{}
	for i := range scenes {
		s := &scenes[i]
		if owner, ok := r.Renamed[s.Name]; ok {
			err := fmt.Errorf("that is an earlier name of scene %q, so a save that holds it could mean either", owner)
			faults = append(faults, Fault{Scene: s.Name, Field: Name, Err: err})
		}
		for j, was := range s.Was {
			if err := r.checkRename(s.Name, was, cmp.Or(renamed[was], r.Renamed[was])); err != nil {
				faults = append(faults, Fault{Scene: s.Name, Index: j, Field: Was, Err: err})
			} else {
				renamed[was] = s.Name
			}
		}
	}
	return faults
}

// checkRename checks one earlier name of a scene; owner already has it, if any does.
func (r Rules) checkRename(scene, was, owner string) error {
	switch {
	case strings.TrimSpace(was) == "" || was == data.AnyScene:
		return fmt.Errorf("%q cannot have been a scene's name", was)
	case was == scene:
		return errors.New("that is its present name")
	case r.Declared(was):
		return fmt.Errorf("%q is the name of another scene, so a save that holds it could mean either", was)
	case owner != "" && owner != scene:
		return fmt.Errorf("%q is also an earlier name of scene %q, so a save that holds it could mean either", was, owner)
	}
	return nil
}
