package transition

import (
	"context"
	"fmt"

	"github.com/looplab/fsm"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/stages"
)

// machine holds the stage and admits each move. It has no callbacks and gets no
// context that can end: a panic or a cancellation inside it would wedge it.
type machine struct {
	fsm    *fsm.FSM
	table  []stages.Row
	byName map[string]data.Stage
}

func newMachine() machine {
	m := machine{table: stages.Table(), byName: map[string]data.Stage{}}
	var moves fsm.Events
	for _, row := range m.table {
		m.byName[row.Stage.String()] = row.Stage
		for _, edge := range row.Edges {
			moves = append(moves, fsm.EventDesc{Name: string(edge.Move), Src: []string{row.Stage.String()}, Dst: edge.To.String()})
		}
	}
	m.fsm = fsm.NewFSM(data.Idle.String(), moves, nil)
	return m
}

// move follows an edge and returns the stage that it leads to.
func (m *machine) move(move stages.Move) data.Stage {
	if err := m.fsm.Event(context.Background(), string(move)); err != nil {
		panic(fmt.Sprintf("segue: bug: a move that the stage table does not have: %v", err))
	}
	return m.byName[m.fsm.Current()]
}
