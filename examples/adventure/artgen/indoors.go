package main

import "image"

// furniture is the collection of things that only the shop has.
func furniture() *tileset {
	set := &tileset{name: "shop"}
	set.still("counter", counter(), 80, 14)
	set.still("shelf", shelf(), 44, 8)
	set.add("keeper", tile{frames: frames(2, keeper), pace: 700, foot: image.Pt(10, 4)})
	set.still("rug", rug(), 0, 0)
	set.still("window", lightFromOutside(), 0, 0)
	return set
}

func boards(s spot) paint {
	along := wrap(s.x+s.y/8*11, period)
	switch {
	case s.depth < -2:
		return paint{}
	case s.y%8 == 7 || along == 0:
		return wood[2]
	case s.y%8 == 0, random(s.x/4, s.y, 50) < 0.06:
		return wood[4]
	}
	return wood[3]
}

func panelling(s spot) paint {
	switch {
	case s.level < -3:
		return paint{}
	case s.level < 0:
		return shadow
	case s.level < 3:
		return wood[1+int(s.level)/2]
	case s.x%period < 3:
		return wood[3-s.x%period]
	}
	return plaster[2-pick(14, s.x/2, s.y, 51)/13]
}

func rafters(s spot) paint {
	switch {
	case s.level < 0:
		return paint{}
	case s.level < 3:
		return wood[2-int(s.level)]
	}
	return ink
}

func counter() canvas {
	c := newCanvas(84, 32)
	c.box(3, 17, 78, 13, wood, 1)
	for x := 6; x < 76; x += 19 {
		c.box(x, 20, 15, 8, wood, 2)
	}
	c.box(1, 10, 82, 8, wood, 4)
	c.box(60, 8, 12, 6, red, 2)
	c.oval(16, 11, 5, 4, ball(blue))
	return c.outlined()
}

func shelf() canvas {
	c := newCanvas(48, 44)
	c.box(2, 2, 44, 40, wood, 2)
	for row := range 3 {
		y := 5 + 12*row
		c.rect(5, y, 38, 10, wood[0])
		for i := range 5 {
			colour, height := []ramp{red, blue, leaf[1:], gold, violet}[pick(5, i, row, 52)], 4+pick(4, i, row, 53)
			c.box(7+7*i, y+10-height, 5, height, colour, 2)
			c.rect(8+7*i, y+9-height, 3, 1, plaster[2])
		}
	}
	return c.outlined()
}

func keeper(frame int) canvas {
	c := newCanvas(20, 28)
	c.sketch(3, 4+frame, map[rune]paint{'g': leaf[2], 'G': leaf[3], 's': skin[1], 'k': ink, 'w': plaster[3], 'p': plaster[1], 'u': blue[2]}, `
		.....GGg...... ....GGGgg..... ...GGGGggg.... .GGGGGGggggg.. ...wssssssw... ...wskssksw... ...wskssksw...
		...wwsppsww... ...wwwwwwww... ..uuwwwwwwuu.. .uuupwwwwpuuu. .uuuppwwppuuu. .ssuppppppuss. ...uppppppu...
		...uppppppu... ...uppppppu... ...uuuuuuuu...`)
	return c.outlined()
}

func rug() canvas {
	c := newCanvas(64, 40)
	c.fill(0, 0, 64, 40, func(x, y int) paint {
		switch edge := min(x, y, 63-x, 39-y); {
		case edge == 2 || edge == 3, edge > 5 && (abs(2*x-63)/2+abs(2*y-39))/3%6 == 1:
			return gold[1]
		case edge < 6:
			return red[0]
		}
		return red[1]
	})
	return c
}

func lightFromOutside() canvas {
	c := newCanvas(13, 13)
	window(c, 1, 1)
	return c.outlined()
}

func key() canvas {
	c := newCanvas(16, 9)
	c.sketch(1, 1, map[rune]paint{'1': gold[1], '2': gold[2], '3': gold[3]}, `
		.332......... 3...2........ 3...233322222 2...1....1.1. .211.....1.1.`)
	return c.outlined()
}

// signboard hangs beside the shop's door.
func signboard() canvas {
	c := newCanvas(32, 32)
	c.box(15, 18, 3, 12, wood, 2)
	c.box(6, 10, 20, 11, wood, 1)
	c.stamp(8, 12, key())
	return c.standing(6, 2)
}

func gate() canvas {
	c := newCanvas(32, 32)
	c.oval(16, 14, 15, 13, ball(rock[2:]))
	c.box(1, 14, 30, 18, rock, 3)
	c.oval(16, 15, 11, 10, flat(blue[0]))
	c.rect(5, 15, 22, 17, blue[0])
	c.fill(6, 6, 20, 26, func(x, y int) paint {
		if y+min(x, 19-x) < 6 {
			return paint{}
		}
		return blue[2-x%5/4-y%9/8]
	})
	c.box(13, 17, 6, 9, gold, 2)
	c.sketch(15, 19, map[rune]paint{'k': ink}, `kk kk k. k. k.`)
	return c.outlined()
}

func chest() canvas {
	c := newCanvas(32, 32)
	c.box(7, 12, 18, 8, wood, 1)
	c.oval(16, 21, 8, 3, ball(gold))
	c.box(7, 21, 18, 9, wood, 2)
	c.box(14, 22, 4, 4, gold, 2)
	return c.standing(11, 2)
}
