package chart

import (
	"errors"
	"fmt"

	"github.com/segue/segue/data"
)

// CheckFade returns what is wrong with a fade, or nil.
func CheckFade(f data.Fade) error {
	switch {
	case min(f.In, f.Out, f.MinHold) < 0:
		return fmt.Errorf("negative duration (In %v, Out %v, MinHold %v)", f.In, f.Out, f.MinHold)
	case f.Blend < 0:
		return fmt.Errorf("negative duration (Blend %v)", f.Blend)
	case f.Blend > 0 && max(f.In, f.Out, f.MinHold) > 0:
		return errors.New("a blend takes the place of the cover, so it cannot go with In, Out or MinHold; remove those, or the blend")
	}
	return nil
}
