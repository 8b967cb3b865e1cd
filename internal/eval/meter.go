package eval

import (
	"cmp"
	"sync"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
)

// A meter counts what is spent, and refuses to start a run past a cap.
type meter struct {
	maxRuns int
	maxCost float64

	mu      sync.Mutex
	runs    int
	cost    float64
	stopped string // why no more runs start
}

// start counts a run, unless none may start.
func (m *meter) start() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopAtCaps()
	if m.stopped != "" {
		return false
	}
	m.runs++
	return true
}

// mayStart is start without the counting. Once it says no, start never says yes.
func (m *meter) mayStart() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopAtCaps()
	return m.stopped == ""
}

// stopAtCaps needs the lock.
func (m *meter) stopAtCaps() {
	switch {
	case m.stopped != "":
	case m.maxRuns > 0 && m.runs >= m.maxRuns:
		m.stopped = "the cap of " + diag.Plural(m.maxRuns, "run") + " was reached"
	case m.maxCost > 0 && m.cost >= m.maxCost:
		m.stopped = "the cap of " + dollars(m.maxCost) + " was reached"
	}
}

// spend adds a run's cost to the whole and to its lane, and notes the model that answered.
func (m *meter) spend(l *lane, transcript client.Transcript) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost += transcript.Cost
	l.cost += transcript.Cost
	l.model = cmp.Or(transcript.Model, l.model)
}

// stop keeps the first reason that it is given.
func (m *meter) stop(reason string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopped = cmp.Or(m.stopped, reason)
}
