// Package host is an embeddable messaging host for Clowder plugins, on SQLite
// with no cgo.
//
// A [Host] is the trusted side: it grants capabilities, issues handles and
// posts the user's messages. A [Plugin] is what one plugin instance may do.
// It names no thread, only handles, and every call is checked against its grants.
//
// Each operation is one transaction. A refusal is a [*clowder.Error] and has
// changed nothing; a success is on disk before it returns. Any other error
// comes from the store or the context. All methods are safe for concurrent use.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/plugfest/plugfest/host/clowder"
)

const week = 7 * 24 * time.Hour

// Options adjusts a host. The zero value follows contract 0.1.0.
type Options struct {
	// Capabilities replaces [clowder.Capabilities].
	Capabilities clowder.Table
	// ReplayWindow is how long [Host.Expire] keeps an event. The default is seven days.
	ReplayWindow time.Duration
	// ReplayEvents, unless 0, is how many events [Host.Expire] keeps in a thread.
	ReplayEvents int64
	// Now replaces [time.Now]. It must not call the host.
	Now func() time.Time
}

// Host holds threads, and decides what plugins may do in them.
type Host struct {
	options Options
	store   *store
	claims  claims
}

// Open opens the database at path, creating it if need be. An empty path
// keeps everything in memory. A database that a newer release wrote, or that
// belongs to another program, is refused and left as it is.
func Open(path string, options Options) (*Host, error) {
	if options.ReplayWindow < 0 || options.ReplayEvents < 0 {
		return nil, errors.New("the replay window must not be negative")
	}
	options.ReplayWindow = cmp.Or(options.ReplayWindow, week)
	options.Capabilities = maps.Clone(options.Capabilities)
	if options.Capabilities == nil {
		options.Capabilities = clowder.Capabilities()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	store, err := openStore(path, options.Now)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(path, "in-memory database"), err)
	}
	return &Host{options: options, store: store}, nil
}

// Close waits for the operation in progress and closes the database.
func (h *Host) Close() error { return h.store.close() }

// Plugin is the host as one plugin instance sees it. Hand it to a builtin
// plugin, or put a transport in front of [Plugin.Call].
type Plugin struct {
	host     *Host
	instance string
}

// Plugin returns the view of the given instance. An instance needs no
// registering: it starts with no grants and no handles.
func (h *Host) Plugin(instance string) *Plugin { return &Plugin{h, instance} }

func refuse(code clowder.Code, format string, args ...any) error {
	return &clowder.Error{Code: code, Reason: fmt.Sprintf(format, args...)}
}
