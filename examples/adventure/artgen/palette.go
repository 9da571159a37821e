package main

import "image/color"

type paint = color.NRGBA

// ramp is the shades of one material, darkest first. Shadows lean to violet and
// highlights to yellow, and the light comes from the top left.
type ramp []paint

var (
	ink     = rgb(0x1b1428)
	shadow  = alpha(rgb(0x1b1440), 70)
	grass   = shades(0x24493f, 0x2f6b45, 0x4c974c, 0x63ad50, 0x8cc85c, 0xc2e07a)
	leaf    = shades(0x1c3a3c, 0x25573f, 0x357a45, 0x55a04a, 0x86c455, 0xbde072)
	pine    = shades(0x162c3a, 0x1c4444, 0x25604c, 0x388057, 0x5ca463)
	blossom = shades(0x5e2c56, 0x9a4678, 0xd06f98, 0xf0a0b8, 0xffccd4, 0xfff0ec)
	dirt    = shades(0x6b4a3e, 0x94684a, 0xc29865, 0xd6b077, 0xecd29a)
	rock    = shades(0x2e2740, 0x4a3f58, 0x6b5c70, 0x8f7f88, 0xb5a5a3, 0xd9cdbf)
	slate   = shades(0x1d1930, 0x2c2745, 0x5c5678, 0x726c8c, 0x7f7998, 0x9d98b2)
	moss    = shades(0x2c5058, 0x437576, 0x528a80, 0x74b094)
	water   = shades(0x24407a, 0x2c6cab, 0x3a8ac4, 0x5fb8dc, 0xc8f2f4)
	wood    = shades(0x3d2630, 0x5e3a36, 0x86553c, 0xb07a4a, 0xd6a564)
	red     = shades(0x5a2238, 0x8a2f3e, 0xb8483f, 0xdc7048, 0xf0a060)
	blue    = shades(0x26305a, 0x35497e, 0x486ca3, 0x6493c2, 0x94bfdc)
	plaster = shades(0x8f7f88, 0xc4ad9c, 0xe6d3b3, 0xf8eed2)
	gold    = shades(0xa8552e, 0xe08a32, 0xf8c04a, 0xfff0a0, 0xffffff)
	cyan    = shades(0x1f4f7a, 0x2a8fb0, 0x4fd6dc, 0xa8f8ee, 0xffffff)
	violet  = shades(0x43287a, 0x7440b8, 0xb070e8, 0xe4b8ff, 0xffffff)
	cloak   = shades(0x8c1c3c, 0xe03048, 0xff6a5c)
	skin    = shades(0xe09c7c, 0xfcd0a8)
	dusk    = shades(0x151238, 0x1f1a4a, 0x2e2260, 0x452c74, 0x673884, 0x93468a, 0xc25a86, 0xe87c7c, 0xf8a878, 0xfcd08c)
)

func rgb(hex uint32) paint {
	return paint{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func alpha(p paint, a uint8) paint { p.A = a; return p }

func shades(hexes ...uint32) (r ramp) {
	for _, hex := range hexes {
		r = append(r, rgb(hex))
	}
	return r
}

// shade returns shade i, or the nearest that there is.
func (r ramp) shade(i int) paint { return r[max(0, min(i, len(r)-1))] }

// at returns the shade for a brightness from 0 to 1.
func (r ramp) at(light float64) paint { return r.shade(int(light * float64(len(r)))) }
