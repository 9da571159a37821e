package transition

import (
	"errors"
	"fmt"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
)

// faults collects everything that is wrong with a declaration.
type faults []error

// add records err, if there is one, and where it is.
func (f *faults) add(err error, where string, args ...any) {
	if err != nil {
		*f = append(*f, fmt.Errorf("segue: %s: %w", fmt.Sprintf(where, args...), err))
	}
}

func (f *faults) err() error { return errors.Join(*f...) }

func checkPath(path string) error {
	_, err := fspath.Clean(path)
	return err
}

func checkFade(f data.Fade) error {
	if min(f.In, f.Out, f.MinHold) < 0 {
		return fmt.Errorf("negative duration (In %v, Out %v, MinHold %v)", f.In, f.Out, f.MinHold)
	}
	return nil
}
