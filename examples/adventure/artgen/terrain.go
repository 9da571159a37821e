package main

import "fmt"

const cell = 16

// spot is a pixel of a ground tile.
type spot struct {
	x, y, frame int
	depth       float64 // in pixels from the material's edge, up to 5; negative outside
	level       float64 // the same from a straight edge, for what is built
	slope       float64 // positive at its upper edge, negative at its lower
}

// terrain makes, for each material, a tile for every set of corners that it can
// cover, in each quarter of its texture.
func terrain() *tileset {
	set := &tileset{name: "terrain", size: cell, columns: 32}
	for _, m := range []struct {
		name   string
		frames int
		paint  func(spot) paint
	}{
		{"grass", 1, lawn}, {"meadow", 1, meadow}, {"path", 1, path}, {"paving", 1, paving},
		{"floor", 1, caveFloor}, {"moss", 1, mossy}, {"cliff", 1, cliff}, {"turf", 1, turf},
		{"roof", 1, caveRoof}, {"water", 4, pond}, {"fall", 4, waterfall},
		{"boards", 1, boards}, {"panelling", 1, panelling}, {"rafters", 1, rafters},
	} {
		for i := range 64 {
			corners, quarter := i%16, i/16
			set.add(groundName(m.name, corners, quarter), tile{frames: frames(m.frames, func(frame int) canvas {
				return groundTile(corners, quarter, frame, m.paint)
			})})
		}
	}
	return set
}

func groundName(material string, corners, quarter int) string {
	return fmt.Sprint(material, " ", corners, quarter)
}

func groundTile(corners, quarter, frame int, f func(spot) paint) canvas {
	has := func(corner int) float64 { return float64(corners >> corner & 1) }
	c := newCanvas(cell, cell)
	c.fill(0, 0, cell, cell, func(x, y int) paint {
		u, v := (float64(x)+0.5)/cell, (float64(y)+0.5)/cell
		cover := func(v float64) float64 { return blend(has(0), has(1), has(2), has(3), u, v) }
		s := spot{x: x + quarter%2*cell, y: y + quarter/2*cell, frame: frame, slope: cover(1) - cover(0)}
		s.level = 11 * (cover(v) - 0.5)
		s.depth = s.level + 2.6*(noise(s.x, s.y, 4, 4, 3)-0.5)
		return f(s)
	})
	return c
}

// tuft reports whether a pixel is part of one of the scattered blades of grass.
func tuft(s spot, seed int, density float64) bool {
	root := func(dx, dy int) bool { return random(wrap(s.x+dx, period), wrap(s.y+dy, period), seed) < density }
	return root(0, 0) || root(1, 1) || root(-1, 1)
}

func lawn(s spot) paint {
	switch {
	case s.depth < 0:
		return paint{}
	case tuft(s, 4, 0.008):
		return grass[4]
	case tuft(s, 5, 0.01):
		return grass[2]
	}
	return grass[3]
}

func meadow(s spot) paint {
	switch {
	case s.depth < 5*random(s.x, s.y/2, 6)-2.5:
		return paint{}
	case tuft(s, 7, 0.018):
		return grass[3]
	case tuft(s, 8, 0.008):
		return grass[1]
	}
	return grass[2]
}

func path(s spot) paint {
	depth := s.depth + random(s.x, s.y/2, 9) - 0.5
	switch {
	case depth < -1:
		return paint{}
	case depth < 0:
		return grass[2]
	case depth < 1 && s.slope > 0.2, random(s.x/2, s.y-1, 10) < 0.02:
		return dirt[2]
	case random(s.x/2, s.y, 10) < 0.02:
		return dirt[4]
	case depth < 1.2, noise(s.x, s.y, 4, 2, 11) < 0.16:
		return dirt[2]
	}
	return dirt[3]
}

func paving(s spot) paint {
	id, light := stone(s.x, s.y, 8, 4), relief(s.x, s.y, 8, 4)
	switch {
	case s.depth < 3*random(id, 0, 12)-1.5:
		return paint{}
	case light < 0:
		return rgb(0xa08c84)
	case random(id, 0, 13) < 0.3:
		return rock[5]
	}
	return rgb(0xc8b8ac)
}

func caveFloor(s spot) paint {
	switch {
	case s.depth < 0:
		return paint{}
	case random(s.x/2, s.y, 14) < 0.012:
		return slate[5]
	case random(s.x/2, s.y-1, 14) < 0.012, relief(s.x, s.y, 16, 8) == -2 && noise(s.x, s.y, 8, 8, 15) > 0.55:
		return slate[2]
	}
	return slate[3+pick(3, stone(s.x, s.y, 16, 8), 0, 16)/2]
}

func mossy(s spot) paint {
	switch {
	case s.depth < 5*random(s.x/2, s.y, 17)-2.5:
		return paint{}
	case tuft(s, 18, 0.012):
		return moss[3]
	}
	return moss[1+int(noise(s.x, s.y, 4, 2, 19)+0.45)]
}

func cliff(s spot) paint {
	switch {
	case s.depth < -3.4, s.depth < -1 && s.slope > -0.1:
		return paint{}
	case s.depth < -1:
		return shadow
	case s.depth < 0:
		return rock[0]
	}
	shade := 3 + relief(s.x, s.y, 8, 16)
	if s.depth < 3 || shade > 1 && random(stone(s.x, s.y, 8, 16), 0, 20) < 0.3 {
		shade--
	}
	return rock.shade(shade)
}

func turf(s spot) paint {
	switch depth := s.depth + 1.6*random(s.x, 0, 21); {
	case depth < -3, depth < -1 && s.slope > -0.1:
		return paint{}
	case depth < -1:
		return alpha(shadow, 120)
	case depth < 0:
		return grass[0]
	case depth < 1.5:
		return grass[2]
	case depth < 2.8:
		return grass[4]
	}
	return lawn(s)
}

func caveRoof(s spot) paint {
	switch {
	case s.depth < -1:
		return paint{}
	case s.depth < 0:
		return slate[0]
	case s.depth < 1.2:
		return slate[5]
	case s.depth < 2.4+1.4*dither(s.x, s.y):
		return slate[2]
	case relief(s.x, s.y, 8, 8) < 0:
		return slate[0]
	}
	return slate[1]
}

func pond(s spot) paint {
	bank := 2.5 * max(0, s.slope) // the far bank shows its side
	swell := [4]float64{0, 0.4, 0.8, 0.4}[s.frame]
	ripple := func(dx int) bool { return random(wrap(s.x+dx, period), s.y, 22) < 0.012 }
	age := (s.frame + s.y) % 4
	switch {
	case s.depth < -2:
		return paint{}
	case s.depth < -1:
		return alpha(shadow, 110)
	case s.depth < bank-1:
		return dirt[0]
	case s.depth < bank-0.3+swell:
		return water[4]
	case s.depth < 2.2+bank/2+swell, age > 0 && (ripple(-age) || ripple(1-age) || ripple(2-age) || age == 2 && ripple(1)):
		return water[3]
	case s.depth > 4 && noise(s.x, s.y, 8, 2, 23) < 0.25:
		return water[1]
	}
	return water[2]
}

func waterfall(s spot) paint {
	switch foam := random(s.x/2, s.y/2, s.frame); {
	case s.slope < -0.3 && s.depth > -4*foam && s.depth < 1+3*foam:
		return ramp{water[4], gold[4]}.at(random(s.x/2, s.y/2, s.frame+4))
	case s.depth < -1:
		return paint{}
	}
	return water[2:].at(noise(s.x, (s.y-4*s.frame)*2, 2, 16, 24))
}
