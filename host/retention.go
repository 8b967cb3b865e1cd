package host

import "context"

// Expire applies retention: it removes the events that are outside the replay
// window of [Options], and the receipts that are older than seven days. It
// never touches a message. The host starts no goroutine, so call it now and then.
func (h *Host) Expire(ctx context.Context) error {
	return h.store.update(ctx, func(t *tx) error {
		threads, err := collect(t.query("SELECT id, trimmed FROM threads"), func(th *thread) []any { return []any{&th.id, &th.trimmed} })
		if err != nil {
			return err
		}
		for _, th := range threads {
			if err := t.expire(th, h.options); err != nil {
				return err
			}
		}
		return t.exec("DELETE FROM receipts WHERE at <= ?", t.receiptsSince())
	})
}

func (t *tx) expire(th thread, options Options) error {
	head, err := t.head(th)
	if err != nil {
		return err
	}
	// Only a prefix goes, so that a clock set back leaves no gap.
	var oldestKept key
	found, err := t.query("SELECT key FROM events WHERE key BETWEEN ? AND ? AND at > ? ORDER BY key",
		th.key(0), th.key(lastNumber), t.at.Add(-options.ReplayWindow).UnixMilli()).first(&oldestKept)
	if err != nil {
		return err
	}
	through := head
	if found {
		through = oldestKept.number() - 1
	}
	if options.ReplayEvents > 0 {
		through = max(through, head-options.ReplayEvents)
	}
	return t.trim(th, through)
}

// Trim removes a thread's events through a sequence, whatever their age.
// Subscribers that had not acknowledged them become stale.
func (h *Host) Trim(ctx context.Context, thread string, through int64) error {
	return h.store.update(ctx, func(t *tx) error {
		th, _, err := t.threadByName(thread)
		if err != nil {
			return err
		}
		head, err := t.head(th)
		if err != nil {
			return err
		}
		return t.trim(th, min(through, head))
	})
}

func (t *tx) trim(th thread, through int64) error {
	if through <= th.trimmed {
		return nil
	}
	if err := t.exec("DELETE FROM events WHERE key BETWEEN ? AND ?", th.key(0), th.key(through)); err != nil {
		return err
	}
	return t.exec("UPDATE threads SET trimmed = ? WHERE id = ?", through, th.id)
}
