package transition

import "github.com/segue/segue/data"

// progress adds up the weighted parts of a request. No part ever falls, so
// neither does the sum.
type progress struct {
	parts  []part // one for each stage, then one for each step
	total  float64
	frozen bool
	value  float64
}

type part struct{ weight, done float64 }

func stepPart(i int) int { return int(data.Recover) + 1 + i }

func (p *progress) add(weight float64) {
	p.parts = append(p.parts, part{weight: weight})
	p.total += weight
}

func (p *progress) set(i int, done float64) {
	if p.frozen || done <= p.parts[i].done {
		return
	}
	p.parts[i].done = min(1, done)
	sum := 0.0
	for _, part := range p.parts {
		sum += part.weight * part.done
	}
	if p.total > 0 {
		p.value = min(1, sum/p.total)
	}
}

// share is a hook's slice of its stage's progress: number i of n.
type share struct {
	stage data.Stage
	i, n  int
}

func (p *progress) setShare(s share, done float64) {
	p.set(int(s.stage), (float64(s.i)+done)/float64(s.n))
}

// complete makes the progress exactly 1, unless a failure has frozen it.
func (p *progress) complete() {
	if !p.frozen {
		p.value, p.frozen = 1, true
	}
}

func fraction(done, total int) float64 {
	if total <= 0 {
		return 0
	}
	return min(1, max(0, float64(done)/float64(total)))
}
