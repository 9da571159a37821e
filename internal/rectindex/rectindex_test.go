package rectindex_test

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/rectindex"
)

func TestOverlappingFindsWhatAScanFinds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func() image.Rectangle {
		longest := 1 << rng.IntN(11)
		return image.Rect(0, 0, rng.IntN(longest), rng.IntN(longest)).Add(image.Pt(rng.IntN(2000)-1000, rng.IntN(2000)-1000))
	}
	for _, n := range []int{0, 1, 8, 9, 17, 64, 65, 1000} {
		all := make([]image.Rectangle, n)
		for i := range all {
			all[i] = random()
		}
		index := rectindex.New(all)
		for range 200 {
			area := random()
			var want []int
			for i, r := range all {
				if r.Overlaps(area) {
					want = append(want, i)
				}
			}
			require.Equal(t, want, slices.Sorted(index.Overlapping(area)))
		}
	}
}
