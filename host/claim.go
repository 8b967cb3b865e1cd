package host

import (
	"sync"
	"time"

	"github.com/plugfest/plugfest/host/clowder"
)

const (
	claimLifetime   = time.Minute
	receiptLifetime = week
)

// operation identifies a send, or an append to the message with the given handle.
type operation struct{ instance, message, key string }

// claims are the operations in progress, with when each began. They live in
// memory: the receipt is written with the message, so a crash leaves no claim.
type claims struct{ started sync.Map }

// claim refuses an operation whose first attempt is still waiting or running.
func (c *claims) claim(op operation, now time.Time) (release func(), err error) {
	if first, taken := c.started.LoadOrStore(op, now); taken {
		began, _ := first.(time.Time)
		if now.Sub(began) < claimLifetime || !c.started.CompareAndSwap(op, first, now) {
			return nil, refuse(clowder.ErrInFlight, "the first attempt with the key %.40q has not finished", op.key)
		}
	}
	return func() { c.started.CompareAndDelete(op, now) }, nil
}

// receiptsSince is the time after which a receipt must date to be still valid.
func (t *tx) receiptsSince() int64 { return t.at.Add(-receiptLifetime).UnixMilli() }
