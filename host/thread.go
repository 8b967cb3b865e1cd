package host

import (
	"errors"
	"math"
	"unicode/utf8"

	"github.com/plugfest/plugfest/host/clowder"
)

const (
	maxThreadName = 512
	lastNumber    = math.MaxUint32
)

// key places a message or an event: its thread, then its number there, from 1.
type key int64

func (k key) thread() int64 { return int64(k) >> 32 }
func (k key) number() int64 { return int64(k) & lastNumber }

type thread struct {
	id      int64
	trimmed int64 // the last sequence that retention removed
}

func (th thread) key(number int64) key { return key(th.id<<32 | min(max(number, 0), lastNumber)) }

func (t *tx) threadByName(name string) (th thread, found bool, err error) {
	found, err = t.query("SELECT id, trimmed FROM threads WHERE name = ?", name).first(&th.id, &th.trimmed)
	return th, found, err
}

func (t *tx) ensureThread(name string) (thread, error) {
	if name == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxThreadName {
		return thread{}, refuse(clowder.ErrValidation, "a thread's name must be 1 to %d characters of UTF-8", maxThreadName)
	}
	th, found, err := t.threadByName(name)
	if err != nil || found {
		return th, err
	}
	err = t.exec("INSERT INTO threads (name) VALUES (?)", name)
	return thread{id: t.conn.LastInsertRowID()}, err
}

// head returns the thread's last sequence, whether or not that event is still kept.
func (t *tx) head(th thread) (int64, error) {
	var last key
	_, err := t.query("SELECT key FROM events WHERE key BETWEEN ? AND ? ORDER BY key DESC", th.key(0), th.key(lastNumber)).first(&last)
	return max(last.number(), th.trimmed), err
}

var errThreadFull = errors.New("the thread is full")

// nextMessage returns the key for the thread's next message.
func (t *tx) nextMessage(th thread) (key, error) {
	var last key
	_, err := t.query("SELECT key FROM messages WHERE key BETWEEN ? AND ? ORDER BY key DESC", th.key(0), th.key(lastNumber)).first(&last)
	if last.number() == lastNumber {
		return 0, errThreadFull
	}
	return th.key(last.number() + 1), err
}

// logEvent records that a message reached a revision, and returns the event's sequence.
func (t *tx) logEvent(th thread, message key, revision int64) (int64, error) {
	head, err := t.head(th)
	if err != nil {
		return 0, err
	}
	if head == lastNumber {
		return 0, errThreadFull
	}
	return head + 1, t.exec("INSERT INTO events VALUES (?, ?, ?, ?)", th.key(head+1), message, revision, t.at.UnixMilli())
}
