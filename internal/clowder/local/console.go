package local

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/wire"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// Commands describes what the developer can type.
const Commands = `TEXT                  post as the user, and deliver it (//TEXT to start with a slash)
/grant CAPABILITY...  grant what the manifest asks for
/revoke CAPABILITY... take grants away
/whisper [TARGET...]  set who the plugin may whisper to
/grants               show the grants
/thread               show the thread's last messages
/rotate               revoke the plugin's handle and issue a new one
/trim                 drop the thread's events, so that a subscription behind goes stale
/wait DURATION        let the plugin work, as in /wait 2s
/quit                 drain the plugin and stop, as the end of input does`

var errQuit = errors.New("quit")

// A mistake is in what the developer typed. The console says so and goes on.
type mistake struct{ error }

// console serves the developer until the input, the session or ctx ends.
func (r *run) console(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan string)
	input := bufio.NewScanner(r.Input)
	input.Buffer(nil, syntax.MaxFileSize)
	go func() { // it cannot be joined: a read from a terminal cannot be interrupted
		defer close(lines)
		for input.Scan() {
			select {
			case lines <- input.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	go r.keepUp(ctx)

	// Once the plugin fails to settle, the session has ended and tells why.
	for r.session.Settle() == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-r.session.Done():
		case line, open := <-lines:
			if !open {
				return input.Err()
			}
			// A file that is piped in may start with a byte order mark, which would make text of a command.
			err := r.report(r.obey(ctx, strings.TrimPrefix(line, diag.BOM)))
			if errors.Is(err, errQuit) || errors.Is(err, context.Canceled) {
				return nil
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// keepUp pings the plugin and applies retention, until ctx ends.
func (r *run) keepUp(ctx context.Context) {
	ping, expire := time.Tick(r.Timeout), time.Tick(expireEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ping:
			if r.session.Ping() != nil {
				return
			}
		case <-expire:
			if err := r.host.Expire(ctx); err != nil && ctx.Err() == nil {
				r.Transcript.problem("retention failed: %v", err)
			}
		}
	}
}

// report shows an error that the console can outlive, and returns any other.
func (r *run) report(err error) error {
	if errors.As(err, new(mistake)) || errors.As(err, new(*clowder.Error)) {
		r.Transcript.problem("%v", err)
		return nil
	}
	return err
}

func (r *run) obey(ctx context.Context, line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	if !strings.HasPrefix(line, "/") || strings.HasPrefix(line, "//") {
		return r.say(ctx, strings.TrimPrefix(line, "/"))
	}
	words := strings.Fields(strings.ReplaceAll(line, ",", " "))
	switch command, args := words[0], words[1:]; command {
	case "/grant", "/revoke":
		return r.changeGrants(ctx, command, args)
	case "/whisper":
		if err := r.host.SetWhisperTargets(ctx, r.handle, args...); err != nil {
			return err
		}
		r.WhisperTargets = args
		return r.showGrants(ctx)
	case "/grants":
		return r.showGrants(ctx)
	case "/thread":
		return r.showThread(ctx)
	case "/rotate":
		r.Transcript.note("the handle is revoked; the next delivery carries a new one")
		return errors.Join(r.host.RevokeHandle(ctx, r.handle), r.takeHandle(ctx))
	case "/trim":
		r.Transcript.note("the thread's events are dropped; its messages stay")
		return r.host.Trim(ctx, r.Thread, math.MaxInt64)
	case "/wait":
		return r.wait(ctx, strings.Join(args, ""))
	case "/help":
		for help := range strings.SplitSeq(Commands, "\n") {
			r.Transcript.note("%s", help)
		}
		return nil
	case "/quit":
		return errQuit
	default:
		return mistake{fmt.Errorf("unknown command %s; try /help", command)}
	}
}

func (r *run) say(ctx context.Context, text string) error {
	m, err := r.host.Post(ctx, host.Post{
		Thread: r.Thread,
		Actor:  clowder.Actor{Kind: clowder.ActorUser, ID: "user"},
		Payload: clowder.Payload{
			Provenance: clowder.Provenance{Status: clowder.UserIntent},
			Elements:   []clowder.Element{clowder.Text("text", text)},
		},
	})
	if err != nil {
		return err
	}
	r.Transcript.news(m, r.Thread)
	err = r.host.Plugin(r.plugin.id()).Deliver(ctx, r.handle, m.MessageID, func(_ context.Context, delivery clowder.Delivery) error {
		// Any other failure has ended the session.
		if refusal, ok := errors.AsType[*wire.Fault](r.session.Deliver(delivery)); ok {
			r.Transcript.problem("the plugin rejected the delivery: %v", refusal)
		}
		return nil
	})
	if refusal, ok := errors.AsType[*clowder.Error](err); ok {
		r.Transcript.refusal("delivery", refusal)
		return nil
	}
	return err
}

func (r *run) changeGrants(ctx context.Context, command string, names []string) error {
	capabilities, err := r.plugin.Grantable(names)
	if err != nil {
		return mistake{err}
	}
	if len(capabilities) == 0 {
		return mistake{fmt.Errorf("%s needs a capability, of: %s", command, list(r.plugin.Requested()))}
	}
	for _, capability := range capabilities {
		if command == "/grant" {
			err = r.host.Grant(ctx, r.plugin.id(), capability)
		} else {
			err = r.host.Revoke(ctx, r.plugin.id(), capability)
		}
		if err := r.report(err); err != nil {
			return err
		}
	}
	grants, err := r.grants(ctx)
	if err != nil {
		return err
	}
	err = r.showGrants(ctx)
	r.session.GrantsChanged(grants)
	return err
}

func (r *run) wait(ctx context.Context, text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil {
		return mistake{errors.New("/wait needs a duration, such as 500ms")}
	}
	select {
	case <-time.After(duration):
	case <-r.session.Done():
	case <-ctx.Done():
	}
	return nil
}
