package main

import (
	"encoding/binary"
	"math"
	"strings"
)

const sampleRate = 11025

// voice is one line of a tune. Each word of its notes lasts a step: a note such
// as "C5" or "F#4", "-" to hold the last one, or "." for a rest.
type voice struct {
	wave         func(phase float64) float64
	volume, fade float64 // fade is the seconds in which a note dies down to a third
	notes        string
}

// tune is a loop. Its voices have the same number of steps.
type tune struct {
	step   float64 // seconds
	voices []voice
}

func tunes() map[string]tune {
	return map[string]tune{
		"title": {0.3, []voice{
			{bell, 0.5, 0.5, "E5 - B4 - G5 - F#5 E5 D5 - A4 - F#5 - - - C5 - G4 - E5 - D5 C5 B4 - D#5 - F#5 - - -"},
			{triangle, 0.35, 1.5, "E3 - - - B3 - - - D3 - - - A3 - - - C3 - - - G3 - - - B2 - - - F#3 - - -"},
		}},
		"town": {0.2, []voice{
			{reed, 0.4, 0.35, "G4 - B4 D5 - B4 C5 - E5 D5 - - B4 - G4 A4 B4 C5 A4 - - D4 - . " +
				"G4 - B4 D5 - G5 E5 - C5 D5 - B4 C5 B4 A4 F#4 - A4 G4 - - - . ."},
			{triangle, 0.45, 0.25, "G2 D3 D3 G2 D3 D3 C3 G3 G3 G2 D3 D3 E3 B3 B3 C3 G3 G3 D3 A3 A3 D3 F#3 A3 " +
				"G2 D3 D3 B2 G3 G3 C3 G3 G3 G2 D3 D3 A2 E3 E3 D3 A3 A3 G2 D3 B2 G2 - ."},
		}},
		"cave": {0.4, []voice{
			{bell, 0.4, 0.4, "A5 . E5 . . C6 B5 . . . E5 . F5 . C5 . . A5 G#5 . . E5 . ."},
			{triangle, 0.45, 2.5, "A2 - - - - - E3 - - - - - F2 - - - - - E2 - - - - -"},
		}},
	}
}

func sine(phase float64) float64     { return math.Sin(2 * math.Pi * phase) }
func triangle(phase float64) float64 { return math.Asin(sine(phase)) * 2 / math.Pi }
func bell(phase float64) float64     { return 0.8*sine(phase) + 0.2*sine(4*phase) }
func reed(phase float64) float64     { return 0.8*sine(phase) + 0.3*sine(3*phase) + 0.1*sine(5*phase) }

func hertz(note string) float64 {
	semitone := strings.IndexByte("C.D.EF.G.A.B", note[0]) + strings.Count(note, "#") + 12*int(note[len(note)-1]-'0')
	return 440 * math.Exp2(float64(semitone-57)/12)
}

// play adds the voice to samples. Each note begins and ends in silence, so the
// loop has no click.
func (v voice) play(samples []float64, perStep int) {
	words := strings.Fields(v.notes)
	for i, note := range words {
		if note == "-" || note == "." {
			continue
		}
		steps := 1
		for i+steps < len(words) && words[i+steps] == "-" {
			steps++
		}
		for n := range steps * perStep {
			t, edge := float64(n)/sampleRate, min(1, float64(n)/60, float64(steps*perStep-1-n)/400)
			samples[i*perStep+n] += v.volume * edge * math.Exp(-t/v.fade) * v.wave(t*hertz(note))
		}
	}
}

// wav returns the tune as a file of one channel and 8 bits.
func (t tune) wav() []byte {
	perStep := int(t.step * sampleRate)
	samples := make([]float64, perStep*len(strings.Fields(t.voices[0].notes)))
	for _, v := range t.voices {
		v.play(samples, perStep)
	}
	const pcm, channels, bits = 1, 1, 8
	le := binary.LittleEndian
	file := le.AppendUint32([]byte("RIFF"), uint32(36+len(samples)))
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = le.AppendUint16(le.AppendUint16(file, pcm), channels)
	file = le.AppendUint32(le.AppendUint32(file, sampleRate), sampleRate*channels*bits/8)
	file = le.AppendUint16(le.AppendUint16(file, channels*bits/8), bits)
	file = le.AppendUint32(append(file, "data"...), uint32(len(samples)))
	for _, s := range samples {
		file = append(file, byte(128+math.Round(127*s)))
	}
	return file
}
