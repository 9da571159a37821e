package game

import (
	"time"

	"github.com/segue/segue/coro"
)

// Message is a line for the player. With no Text there is none.
type Message struct {
	Text  string
	Typed int // how many of its bytes have appeared

	tasks  *coro.Scheduler
	typist *coro.Task
}

// say types text out, leaves it to be read, and clears it. The task is the
// manager's, not a visit's, so it carries on through a change of scene.
func (m *Message) say(text string) {
	m.clear()
	m.Text = text
	m.typist = m.tasks.Start("message", func(co *coro.Co) error {
		for m.Typed < len(text) {
			m.Typed = min(m.Typed+3, len(text))
			co.Wait(50 * time.Millisecond)
		}
		co.Wait(3 * time.Second)
		m.Text, m.Typed = "", 0
		return nil
	})
}

func (m *Message) clear() {
	if m.typist != nil {
		m.typist.Stop()
	}
	*m = Message{tasks: m.tasks}
}
