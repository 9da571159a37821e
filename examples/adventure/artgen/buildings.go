package main

import (
	"image"
	"math"
)

// buildings is the collection of large things that only the town has.
func buildings() *tileset {
	set := &tileset{name: "village"}
	set.still("inn", house(88, 78, red), 74, 40)
	set.still("cottage", house(72, 72, blue), 58, 36)
	set.still("mill", mill(), 44, 26)
	set.add("sails", tile{frames: frames(6, sails), pace: 200})
	set.still("well", well(), 22, 10)
	set.still("oak", tree(leaf), 10, 6)
	set.still("cherry", tree(blossom), 10, 6)
	set.add("pine", tile{frames: []canvas{fir()}, foot: image.Pt(10, 6)})
	set.still("bridge", bridge(), 0, 0)
	set.still("mouth", mouth(), 0, 0)
	return set
}

// foliage heaps up clumps of leaves, each lit by itself and as part of the whole.
func foliage(c canvas, cx, cy, rx, ry int, colour ramp) {
	c.oval(cx, cy+1, rx+1, ry+2, flat(colour[1]))
	for y := ry; y >= -ry; y -= 4 {
		for x := -rx + y&4/2; x <= rx; x += 5 {
			u, v := float64(x)/float64(rx), float64(y)/float64(ry)
			if math.Hypot(u, v) > 1.08 {
				continue
			}
			light := 0.92 - 0.42*math.Hypot(u+0.4, v+0.6)
			c.oval(cx+x+pick(3, x, y, 40)-1, cy+y+pick(3, x, y, 41)-1, 4, 4, func(u, v float64) paint {
				return colour.at(light - 0.17*v - 0.07*u)
			})
		}
	}
}

func tree(colour ramp) canvas {
	c := newCanvas(52, 58)
	c.fill(22, 34, 8, 20, func(x, y int) paint { return wood.shade(3 - x/3 - pick(4, x, y/3, 42)/3 - max(0, 13-y)/4) })
	c.sketch(20, 51, map[rune]paint{'2': wood[2], '1': wood[1]}, `.2........1. 22........11 222.2211.111 ....221.....`)
	foliage(c, 26, 23, 19, 16, colour)
	return c.standing(19, 6)
}

func fir() canvas {
	c := newCanvas(36, 54)
	c.box(16, 42, 5, 9, wood, 1)
	for tier := 3; tier >= 0; tier-- {
		for down := range 17 {
			half := 1 + down*(5+tier*2)/14 + tier
			c.fill(18-half, 2+9*tier+down, 2*half, 1, func(x, _ int) paint {
				if down > 16-abs(wrap(x-half, 6)-3)-abs(x-half)/5 {
					return paint{}
				}
				return pine.at(0.35 + float64(down)/26 - 0.5*float64(x)/float64(2*half) + 0.15*random(x, down/2, tier))
			})
		}
	}
	return c.standing(13, 4)
}

// shingles paints a roof that narrows by inset on each side towards its ridge.
func shingles(c canvas, x, y, w, h, inset int, colour ramp) {
	c.fill(x, y, w, h, func(x, y int) paint {
		edge := min(x, w-1-x) - inset*(h-1-y)/h
		along := x + y/5%2*3
		switch {
		case edge < 0:
			return paint{}
		case y == h-1:
			return colour[0]
		case y < 2, edge < 2 && x < w/2:
			return colour[4-y%2*(1-min(1, y/2))]
		case y%5 == 4, along%6 == 0 && y%5 > 1, edge < 2:
			return colour[1]
		case random(along/6, y/5, 43) < 0.75-float64(y)/float64(h)*0.5-float64(x)/float64(w)*0.3:
			return colour[3]
		}
		return colour[2]
	})
}

func window(c canvas, x, y int) {
	c.rect(x, y, 11, 11, wood[1])
	c.fill(x+1, y+1, 9, 9, func(x, y int) paint {
		if x == 4 || y == 4 {
			return wood[2]
		}
		return gold[3-(x+y)/7]
	})
}

func door(c canvas, cx, bottom int) {
	c.oval(cx, bottom-15, 8, 6, flat(wood[0]))
	c.rect(cx-8, bottom-15, 16, 15, wood[0])
	c.fill(cx-6, bottom-19, 12, 19, func(x, y int) paint {
		if y+min(x, 11-x) < 2 {
			return paint{}
		}
		return wood[3-x%4/3-max(0, 5-y)/3]
	})
	c.rect(cx+3, bottom-9, 2, 2, gold[2])
	c.box(cx-9, bottom-1, 18, 3, rock, 4)
}

func house(w, h int, roof ramp) canvas {
	c := newCanvas(w, h)
	eaves, bottom := h-35, h-4
	c.fill(7, eaves, w-14, 31, func(x, y int) paint {
		switch {
		case y > 25:
			return rock[4+min(0, relief(x, y, 8, 4))]
		case x < 2 || x > w-17 || y == 25 || y == 4:
			return wood[2-x/(w-16)]
		case y < 4:
			return plaster[y/2]
		}
		return plaster[3-pick(9, x/2, y, 44)/8]
	})
	door(c, w/2, bottom)
	for _, x := range []int{w/4 - 4, w*3/4 - 7} {
		window(c, x, eaves+8)
		c.box(x-1, eaves+20, 13, 3, wood, 2)
		c.sketch(x-1, eaves+18, map[rune]paint{'g': leaf[3], 'p': blossom[2], 'w': blossom[5]}, `.p.gw..p.gp.. gggpgggwgggpg`)
	}
	shingles(c, 2, 10, w-4, eaves-9, 8, roof)
	c.oval(w/2, eaves-13, 7, 7, flat(roof[0]))
	c.oval(w/2, eaves-14, 6, 6, flat(plaster[2]))
	c.oval(w/2, eaves-14, 4, 4, ball(blue))
	c.rect(w*3/4+4, 12, 3, 10, shadow)
	c.fill(w*3/4-4, 6, 8, 14, func(x, y int) paint { return rock[4-x/6+min(0, relief(x, y, 4, 4))/2] })
	c.box(w*3/4-5, 4, 10, 3, rock, 3)

	out := newCanvas(w, h)
	out.rect(7, eaves+6, w-8, 29, shadow)
	out.stamp(0, 0, c.outlined())
	return out
}

func mill() canvas {
	c := newCanvas(56, 86)
	for y := 22; y < 82; y++ {
		half := 15 + (y-22)/8
		c.fill(28-half, y, 2*half, 1, func(x, _ int) paint {
			mortar := 0.0
			if y%5 == 0 || (x-half+40+y/5%2*4)%8 == 0 || y < 28 {
				mortar = 0.17
			}
			return rock.at(1.02 - 0.8*math.Abs(float64(x)/float64(2*half)-0.3) - mortar)
		})
	}
	shingles(c, 9, 2, 38, 23, 16, red)
	window(c, 23, 44)
	door(c, 28, 82)
	for x := range 20 { // two planks, nailed across it
		c.box(18+x, 66+x/3, 1, 3, ramp{wood[4]}, 0)
		c.dot(18+x, 69+x/3, wood[0])
		c.box(18+x, 77-x/5, 1, 2, ramp{wood[4]}, 0)
		c.dot(18+x, 79-x/5, wood[0])
	}
	return c.standing(28, 6)
}

// sails reaches down to the mill's foot, so that it is drawn just in front of it.
func sails(frame int) canvas {
	c := newCanvas(80, 102)
	sin, cos := math.Sincos((float64(frame) + 0.5) / 6 * math.Pi / 2)
	c.fill(0, 0, 80, 80, func(x, y int) paint {
		dx, dy := float64(x)-39.5, float64(y)-39.5
		along, across := dx*cos+dy*sin, dy*cos-dx*sin
		for range 4 {
			switch {
			case along < 0 || along > 35 || across < -1 || across > 10:
			case across < 1.2:
				return wood[2]
			case along > 10 && (across > 9 || int(along)%6 == 4):
				return plaster[1]
			case along > 10:
				return plaster[3]
			}
			along, across = across, -along
		}
		return paint{}
	})
	c.oval(40, 40, 3, 3, ball(wood))
	return c.outlined()
}

func well() canvas {
	c := newCanvas(32, 40)
	c.oval(16, 33, 11, 5, flat(rock[2]))
	c.fill(5, 27, 22, 8, func(x, y int) paint { return rock[4-x/14+min(0, relief(x, y, 4, 4))/2] })
	c.oval(16, 27, 11, 5, flat(rock[5]))
	c.oval(16, 27, 8, 3, func(_, v float64) paint { return water[:3].at(0.4 + v/2) })
	c.box(5, 12, 3, 15, wood, 2)
	c.box(24, 12, 3, 15, wood, 2)
	c.rect(15, 12, 1, 7, plaster[1])
	c.box(13, 18, 5, 4, wood, 3)
	shingles(c, 2, 3, 28, 11, 4, red)
	return c.standing(15, 5)
}

func bridge() canvas {
	c := newCanvas(56, 48)
	c.fill(2, 12, 52, 30, func(x, y int) paint {
		if x%5 == 4 || y > 27 {
			return wood[1]
		}
		return wood[3+pick(3, x/5, (y+x/5*7)/16, 45)/2]
	})
	for _, y := range []int{6, 34} {
		c.box(2, y+2, 52, 3, wood, 2)
		for _, x := range []int{1, 26, 51} {
			c.box(x, y, 4, 10, wood, 2)
		}
	}
	c = c.outlined()
	c.rect(12, 43, 32, 4, shadow)
	return c
}

func mouth() canvas {
	c := newCanvas(48, 40)
	for i := range 9 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 8)
		c.oval(24+int(16*cos), 33-int(25*math.Sqrt(max(0, sin))), 6, 6, ball(rock[1:]))
	}
	c.oval(24, 38, 13, 27, func(u, v float64) paint {
		if v > 0 {
			return paint{}
		}
		return ramp{ink, ink, ink, ink, ink, slate[1], rock[1], dirt[0]}.at(1 + v - 0.1*u*u)
	})
	c = c.outlined()
	c.rect(13, 38, 22, 2, dirt[1])
	c.sketch(19, 20, map[rune]paint{'c': cyan[2], 'v': violet[2]}, `........c . . c . ......v`)
	return c
}
