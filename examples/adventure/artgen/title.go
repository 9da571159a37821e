package main

import "math"

const screenW, screenH = 400, 224

func sky() canvas {
	c := newCanvas(screenW, screenH)
	c.fill(0, 0, screenW, screenH, func(x, y int) paint {
		if y < 110 && random(x, y, 50) < 0.004*(1-float64(y)/120) {
			return ramp{dusk[5], blue[4], plaster[3]}.at(random(x, y, 51))
		}
		return dusk.at(math.Pow(float64(y)/165, 1.4) + 0.05*dither(x, y))
	})
	c.oval(368, 20, 10, 10, func(u, v float64) paint {
		if math.Hypot(u+0.45, v+0.25) < 0.85 {
			return paint{}
		}
		return plaster[3]
	})
	return c
}

// clouds joins up with itself from side to side.
func clouds() canvas {
	c := newCanvas(screenW, screenH)
	for i := range 7 {
		y := 88 + pick(44, i, 0, 52)
		for puff := range 5 {
			for _, lap := range []int{-screenW, 0, screenW} {
				x := lap + 57*i + 9*puff
				c.oval(x, y+pick(6, i, puff, 53), 12+pick(14, i, puff, 54), 2+puff%2, func(_, v float64) paint {
					return dusk.shade(y/14 - 1 + int(v+0.8))
				})
			}
		}
	}
	return c
}

// hills is the town and its mountain, against the light.
func hills() canvas {
	c := newCanvas(screenW, screenH)
	peak := func(x, at, height, slope float64) float64 { return height - slope*math.Abs(x-at) }
	ridge := func(colour, rim paint, height func(x float64) float64) func(int) int {
		top := func(x int) int { return screenH - int(height(float64(x))) }
		for x := range screenW {
			c.rect(x, top(x), 1, screenH, colour)
			c.rect(x, top(x), 1, 1+max(0, top(x-3)-top(x+3)), rim)
		}
		return top
	}
	firs := func(top func(int) int, from, to, step, size int, colour paint) {
		for x := from; x < to; x += step/2 + pick(step, x, size, 55) {
			height := size + pick(size, x, size, 56)
			for down := range height + 3 {
				half := down/4 + down%4*size/24
				c.rect(x-half, top(x)-height+down, 2*half+1, 1, colour)
			}
		}
	}
	ridge(dusk[5], dusk[7], func(x float64) float64 {
		return max(66, peak(x, 40, 104, 0.6), peak(x, 130, 88, 0.5), peak(x, 240, 82, 0.4), peak(x, 390, 100, 0.6)) + 2*math.Sin(x/5) + math.Sin(x/2.3)
	})
	ridge(dusk[3], dusk[5], func(x float64) float64 {
		return max(58+4*math.Sin(x/30), peak(x, 316, 118, 0.85), peak(x, 0, 80, 0.4)) + 2*math.Sin(x/6) + math.Sin(x/2.7)
	})
	for i, colour := range []paint{dusk[4], cyan[0], cyan[1], cyan[2], cyan[3]} { // the cave, aglow
		c.oval(312, 170+i, 13-2*i, 22-3*i, flat(colour))
	}
	village := ridge(dusk[2], dusk[4], func(x float64) float64 { return 50 + 6*math.Sin(x/44-0.4) })
	firs(village, 0, 50, 7, 8, dusk[2])
	firs(village, 200, 290, 9, 7, dusk[2])
	firs(village, 336, screenW, 7, 9, dusk[2])
	for i, x := range []int{62, 84, 128, 150, 174} {
		y := village(x) - 7 + i%2*3
		c.rect(x-7, y, 15, 12, dusk[1])
		for down := range 7 {
			c.rect(x-3-down, y-7+down, 7+2*down, 1, dusk[1])
		}
		c.rect(x+3, y-10, 2, 4, dusk[1])
		c.rect(x-4, y+2, 2, 3, gold[2])
		c.rect(x+2, y+2, 2, 3, gold[1+i%2*2])
	}
	for down := range 30 { // the mill
		c.rect(103-down/7, 144+down, 7+down/7*2, 1, dusk[1])
		c.rect(91+down, 131+down, 2, 1+abs(down-15)/4, dusk[1])
		c.rect(120-down, 131+down, 2, 1+abs(down-15)/4, dusk[1])
	}
	c.rect(105, 160, 2, 3, gold[2])
	ridge(dusk[1], dusk[2], func(x float64) float64 { return 38 + 4*math.Sin(x/37+2) })
	near := ridge(dusk[0], dusk[1], func(x float64) float64 { return 24 + 8*math.Cos(x/64) })
	firs(near, 0, 44, 14, 26, dusk[0])
	firs(near, 362, screenW, 14, 26, dusk[0])
	return c
}
