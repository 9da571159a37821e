package main

// hero is a sheet of 16 by 24 frames. Its rows face down, up, left and right,
// and its columns are a walk that starts from standing.
func hero() canvas {
	legend := map[rune]paint{
		'd': cloak[0], 'r': cloak[1], 'l': cloak[2], 's': skin[1], 't': skin[0], 'k': ink,
		'h': wood[1], 'b': wood[2], 'w': plaster[3], 'u': blue[2], 'y': gold[2], 'Y': gold[3],
	}
	bodies := []string{`
		......lr......
		....llrrrr....
		...llrrrrrd...
		..llrrrrrrrd..
		..lrdhhhhdrd..
		..ldhbbhsbdd..
		..rhsksskshd..
		..rhsksskshd..
		...dtsssstd...
		....rrwwrd....
		...lrruurrd...
		..lrruuuurdh..
		..srrbyybrYYy.
		...rduuuudYYy.
		...dd....dhhh.`, `
		......lr......
		....llrrrr....
		...llrrrrrd...
		..llrrrrrrrd..
		..lrrrrrrrrd..
		..lrrrlrrrrd..
		..rrrrlrrrdd..
		..rrrrrdrrdd..
		...drrrdrdd...
		....dddddd....
		...lrrrrrrd...
		..hlrrrrrrrd..
		.YYlrrdrrrds..
		.YYrrrdrrdd...
		.hhdddddddd...`, `
		........lr....
		.....lllrrr...
		....llrrrrrd..
		...lrrrrrrrdd.
		...hhhdrrrrd..
		...bbshdrrrd..
		...sksshrrrd..
		...sksshrrdd..
		....ssttrdd...
		.....wrrdd....
		.....lrrrrd...
		..hssurrrrd...
		.YYy.brrrrdd..
		.YYy.urrrddd..
		.hhh.ddddddd..`,
	}
	legs := [2][4]string{
		{`.hh..hh. .bb..bb. .bb..bb.`, `.hh..hh. .hh..bb. .bb..... .bb.....`, `.hh..hh. .bb..bb. .bb..bb.`, `.hh..hh. .bb..hh. .....bb. .....bb.`},
		{`...hh... ...bb... ..bbb...`, `..hhhh.. .hh..hh. .bb...bb bbb...b.`, `...hh... ...bb... ..bbb...`, `..hhh... ..hhhh.. ..bb.bb. .bbb.b..`},
	}
	sheet := newCanvas(64, 96)
	for facing := range 4 {
		for step := range 4 {
			c := newCanvas(16, 24)
			c.sketch(4, 19-step%2, legend, legs[facing/2][step])
			c.sketch(1, 5-step%2, legend, bodies[min(facing, 2)])
			c = c.standing(6, 2)
			sheet.fill(16*step, 24*facing, 16, 24, func(x, y int) paint {
				if facing == 3 {
					x = 15 - x
				}
				return c.NRGBAAt(x, y)
			})
		}
	}
	return sheet
}
