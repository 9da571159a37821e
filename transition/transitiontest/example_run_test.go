package transitiontest_test

import "testing"

// This stands apart so that the documentation shows the example as a whole file.
func TestTheExample(t *testing.T) { testInn(t) }
