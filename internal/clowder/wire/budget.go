package wire

import (
	"sync"
	"time"
)

// burstSeconds is how many seconds' worth of its rate a Budget allows at once.
const burstSeconds = 10

// A Budget tells a busy plugin from one that floods.
type Budget struct {
	mu          sync.Mutex
	rate, spent float64
	at          time.Time
}

// NewBudget returns a budget of so many things a second, averaged over ten seconds.
func NewBudget(perSecond int) *Budget { return &Budget{rate: float64(perSecond), at: time.Now()} }

// Spend counts n things, or gives them back if n is negative. It reports whether the budget holds.
func (b *Budget) Spend(n int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	b.spent = max(b.spent-now.Sub(b.at).Seconds()*b.rate+float64(n), 0)
	b.at = now
	return b.spent <= b.rate*burstSeconds
}
