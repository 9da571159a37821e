package transition

// heldBack has the events that led away before a failure or a Back, each with the
// last frame in which it was fired. Such an event is refused until its scene has
// passed an update without firing it. It belongs to the game loop.
type heldBack struct {
	frame  *frame
	scenes *scenes
	queue  *queue
	fired  map[sceneEvent]uint64
}

func (h *heldBack) add(key sceneEvent) {
	if key.scene != "" && key.event != "" {
		h.fired[key] = h.frame.number
	}
}

func (h *heldBack) has(key sceneEvent) bool {
	_, held := h.fired[key]
	return held
}

func (h *heldBack) hasInAnyScene(event string) bool {
	for key := range h.fired {
		if key.event == event {
			return true
		}
	}
	return false
}

// endFrame lets the events go that were not fired in this frame. idle says that
// no request is running, so that a scene which is not live is not coming back.
func (h *heldBack) endFrame(idle bool) {
	for key, fired := range h.fired {
		switch v := h.scenes.stack.find(key.scene); {
		case v == nil && !idle:
		case v == nil, v.state.Shown && h.scenes.updates(v) && fired != h.frame.number && !h.queue.holdsEvent(v, key.event):
			delete(h.fired, key)
		}
	}
}
