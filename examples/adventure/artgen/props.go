package main

import (
	"image"
	"math"
)

// smallProps is the sheet of things that the maps share.
func smallProps() *tileset {
	set := &tileset{name: "props", size: 32, columns: 8}
	set.add("gem", tile{frames: frames(6, gem), pace: 140})
	set.add("torch", tile{frames: frames(4, torch), pace: 120, foot: image.Pt(6, 4)})
	set.add("smoke", tile{frames: frames(6, smoke), pace: 220})
	set.add("cat", tile{frames: frames(2, cat), pace: 600, foot: image.Pt(8, 4)})
	for _, c := range []struct {
		name   string
		colour ramp
	}{{"cyan", cyan}, {"violet", violet}} {
		set.add(c.name, tile{frames: frames(4, func(i int) canvas { return crystals(c.colour, i) }), pace: 260, foot: image.Pt(18, 6)})
	}
	set.add("daisies", tile{frames: frames(2, func(i int) canvas { return flowers(plaster[3], 1, i) }), pace: 520})
	set.add("poppies", tile{frames: frames(2, func(i int) canvas { return flowers(blossom[3], 2, i) }), pace: 640})
	set.still("bush", bush(), 18, 7)
	set.still("boulder", boulder(), 14, 6)
	set.still("spire", spire(), 12, 5)
	set.still("mushrooms", mushrooms(), 0, 0)
	set.still("barrel", barrel(), 12, 10)
	set.still("fence", fence(), 32, 4)
	set.still("sign", sign(), 8, 4)
	set.still("lamp", lamp(), 4, 4)
	set.still("lily", lily(), 0, 0)
	set.still("daylight", daylight(), 0, 0)
	set.still("signboard", signboard(), 8, 4)
	set.still("gate", gate(), 0, 0)
	set.still("chest", chest(), 18, 8)
	return set
}

func gem(frame int) canvas {
	c, y := newCanvas(32, 32), 15-[]int{0, 1, 2, 2, 1, 0}[frame]
	c.sketch(11, y, map[rune]paint{'0': gold[0], '1': gold[1], '2': gold[2], '3': gold[3], '4': gold[4]}, `
		..343322.. .34433221. 3443332211 2222221100 .33322110. .23322100. ..332210.. ...3210... ...2210... ....10....`)
	c = c.standing(4, 2)
	if arm := []int{0, 0, 1, 2, 1, 0}[frame]; arm > 0 {
		c.rect(20-arm, y, 2*arm+1, 1, gold[4])
		c.rect(20, y-arm, 1, 2*arm+1, gold[4])
	}
	return c
}

func torch(frame int) canvas {
	c := newCanvas(32, 32)
	c.box(14, 16, 4, 14, wood, 2)
	c.box(12, 14, 8, 3, rock, 2)
	c = c.standing(5, 2)
	c.sketch(12, 4, map[rune]paint{'r': red[3], '2': gold[2], '3': gold[3]}, []string{
		`...r.... ...rr... ..rrr... ..r2rr.. .rr22r.. .r222rr. .r2322r. .r2332r. .r2332r. ..2332..`,
		`.....r.. ........ ....r... ...rrr.. ..rr2r.. ..r22rr. .rr232r. .r2332r. .r2332r. ..2332..`,
		`........ ....r... ....rr.. ...r2r.. ..r22rr. .rr222r. .r2232r. .r2332r. .r2332r. ..2332..`,
		`..r..... ........ ...r.... ..rrr... ..r2rr.. .rr22r.. .r232rr. .r2332r. .r2332r. ..2332..`,
	}[frame])
	return c
}

func smoke(frame int) canvas {
	c := newCanvas(32, 32)
	for puff := range 3 {
		age := (float64(puff) + float64(frame)/6) / 3
		size := 2 + int(3.5*age)
		c.oval(16+int(9*age*age+1.5*math.Sin(9*age)), 29-int(24*age), size, size, flat(alpha(plaster[3], uint8(220*(1-age)))))
	}
	return c
}

func cat(frame int) canvas {
	c, fur := newCanvas(32, 32), map[rune]paint{'o': gold[1], 'd': gold[0], 'w': plaster[3], 'k': ink, 'p': blossom[2]}
	c.sketch(12, 20, fur, `o.....o oo...oo ooododo okoooko oowpwoo .owwwo. .owwood oowwood oowoodd owdwodd`)
	c.sketch(19, 24, fur, []string{`..w ..o ..d ..o .od od.`, `.... ...w ...o ..do .oo. od..`}[frame])
	return c.standing(6, 2)
}

func crystals(colour ramp, frame int) canvas {
	c := newCanvas(32, 32)
	for _, s := range []struct {
		x, half, height int
		lean            float64
	}{{16, 4, 25, 0.08}, {11, 3, 15, -0.35}, {21, 3, 17, 0.35}, {14, 2, 8, -0.2}} {
		for up := range s.height {
			half, middle := min(s.half, s.height-up), s.x+int(math.Round(s.lean*float64(up)))
			c.fill(middle-half, 28-up, 2*half, 1, func(x, _ int) paint {
				shade := 3 - 3*x/(2*half)
				if up < 3 {
					shade--
				}
				if (up+x)/3 == 2*frame+1 || s.height-up < s.half {
					shade++
				}
				return colour.shade(shade)
			})
		}
	}
	c.oval(9, 28, 3, 2, ball(slate[1:]))
	c.oval(21, 28, 4, 2, ball(slate[1:]))
	return c.standing(12, 3)
}

func flowers(petal paint, seed, frame int) canvas {
	c := newCanvas(32, 32)
	for i := range 5 {
		x, y := 3+5*i, 14+pick(12, i, seed, 30)
		c.sketch(x, y+3, map[rune]paint{'g': grass[1]}, `.g. .gg`)
		c.sketch(x+frame*(i%2), y, map[rune]paint{'p': petal, 'y': gold[2]}, `.p. pyp .p.`)
	}
	return c
}

func bush() canvas {
	c := newCanvas(32, 32)
	foliage(c, 16, 21, 9, 5, leaf)
	for i := range 5 {
		c.dot(9+3*i, 17+pick(8, i, 0, 31), cloak[2])
	}
	return c.standing(13, 3)
}

func boulder() canvas {
	c := newCanvas(32, 32)
	c.oval(15, 24, 7, 6, ball(rock[1:]))
	c.oval(21, 27, 4, 3, ball(rock[1:]))
	return c.standing(11, 3)
}

func spire() canvas {
	c := newCanvas(32, 32)
	for _, s := range []struct{ x, height int }{{15, 22}, {21, 11}, {10, 8}} {
		for down := range s.height {
			half := 1 + down/4
			c.fill(s.x-half, 30-s.height+down, 2*half, 1, func(x, _ int) paint { return rock.shade(4 - 3*x/(2*half) - down%4/3) })
		}
	}
	return c.standing(11, 3)
}

func mushrooms() canvas {
	c := newCanvas(32, 32)
	for _, m := range []struct{ x, y, size int }{{14, 21, 5}, {22, 25, 3}, {9, 27, 2}} {
		c.box(m.x-1, m.y, 2, 30-m.y, plaster, 2)
		c.oval(m.x, m.y, m.size, m.size/2+1, ball(cyan[1:4]))
		c.dot(m.x-1, m.y-1, cyan[4])
	}
	return c.standing(9, 2)
}

func barrel() canvas {
	c := newCanvas(32, 32)
	c.fill(10, 18, 12, 12, func(x, y int) paint {
		switch {
		case y == 11 && (x == 0 || x == 11):
			return paint{}
		case y == 3 || y == 8:
			return rock[3-x/5]
		}
		return wood.shade(3 - x/7 - x%3/2)
	})
	c.oval(16, 17, 6, 3, flat(wood[4]))
	c.oval(16, 17, 5, 2, flat(wood[2]))
	return c.standing(8, 2)
}

func fence() canvas {
	c := newCanvas(32, 32)
	c.box(-1, 21, 34, 2, wood, 3)
	c.box(-1, 26, 34, 2, wood, 3)
	c.box(6, 18, 4, 12, wood, 3)
	c.box(22, 18, 4, 12, wood, 3)
	return c.outlined()
}

func sign() canvas {
	c := newCanvas(32, 32)
	c.box(15, 14, 3, 16, wood, 2)
	c.box(9, 16, 15, 9, wood, 3)
	c.sketch(11, 18, map[rune]paint{'#': wood[1]}, `###.##.#### ........... ##.####.#.. ........... ####.##....`)
	return c.standing(6, 2)
}

func lamp() canvas {
	c := newCanvas(32, 32)
	c.box(15, 10, 2, 18, rock, 1)
	c.box(14, 27, 4, 3, rock, 1)
	c.sketch(12, 2, map[rune]paint{'i': rock[1], '2': gold[2], '3': gold[3]}, `...ii... ..iiii.. iiiiiiii .233332. .233332. .223322. ..2222.. ..iiii..`)
	return c.standing(5, 2)
}

func lily() canvas {
	c := newCanvas(32, 32)
	c.oval(13, 25, 4, 3, ball(leaf[2:5]))
	c.oval(21, 29, 3, 2, ball(leaf[2:5]))
	c.sketch(12, 22, map[rune]paint{'p': blossom[3], 'w': blossom[5]}, `.w. pwp .p.`)
	return c
}

func daylight() canvas {
	c := newCanvas(32, 32)
	c.fill(0, 0, 32, 32, func(x, y int) paint {
		return alpha(gold[3], uint8(40*max(0, int(float64(y)/6-float64(abs(2*x-31))/16+dither(x, y)))))
	})
	return c
}

// glow is a pool of light, to be added to the picture.
func glow() canvas {
	c := newCanvas(56, 56)
	c.oval(28, 28, 28, 28, func(u, v float64) paint {
		band := math.Ceil(4 * (1 - math.Hypot(u, v)))
		return alpha(gold[1], uint8(14*band+2*band*band))
	})
	return c
}
