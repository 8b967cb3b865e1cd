package host

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/plugfest/plugfest/host/clowder"
)

var modelSeed = flag.Uint64("seed", 1, "the seed of TestModel")

// fact is that a message reached a revision.
type fact struct {
	message  string
	revision int64
}

// history is one thread's facts by sequence.
type history map[int64]fact

// actor is one plugin instance that drives one thread at random. Its model is
// made only of the receipts that it got, and it notes apart what it was shown.
type actor struct {
	fixture
	*rand.Rand
	plugin       *Plugin
	thread       string
	address      clowder.Address
	subscription string
	stranger     *Plugin // an instance that has every grant, and not these handles

	sent      []clowder.SendReceipt
	revisions map[string]int64
	caused    history
	cursor    int64
	seen      history
	snapshots map[int64]map[string]int64 // the revisions shown at each head
}

// TestModel runs several plugins at once, through two connections to one
// file, and then holds what each was shown against what all of them did.
func TestModel(t *testing.T) {
	const plugins, threads, sends = 6, 3, 60
	t.Logf("-seed=%d", *modelSeed)
	path := filepath.Join(t.TempDir(), "host.db")
	hosts := []fixture{newFixture(t, path, Options{}), newFixture(t, path, Options{})}
	var actors []*actor
	for i := range plugins {
		a := &actor{
			fixture: hosts[i/5], Rand: rand.New(rand.NewPCG(*modelSeed, uint64(i))), thread: fmt.Sprint("thread-", i%threads),
			revisions: map[string]int64{}, caused: history{}, seen: history{}, snapshots: map[int64]map[string]int64{},
		}
		a.plugin, a.address = a.join(fmt.Sprint("plugin-", i), a.thread)
		a.stranger = a.Plugin(fmt.Sprint("plugin-", (i+1)%plugins))
		a.subscription = a.subscribe(a.plugin, a.address)
		actors = append(actors, a)
	}
	var running sync.WaitGroup
	for _, a := range actors {
		running.Go(func() {
			moves := []func(){a.send, a.send, a.send, a.retry, a.append, a.append, a.follow, a.follow, a.trespass, a.toggleGrant, a.trim}
			for a.send(); len(a.sent) < sends && !t.Failed(); {
				moves[a.IntN(len(moves))]()
			}
		})
	}
	running.Wait()
	for i := range threads {
		checkThread(t, actors[i], actors[i+threads])
	}
}

func (a *actor) expect(ok bool, format string, args ...any) {
	if !ok {
		a.t.Helper()
		a.t.Errorf(a.plugin.instance+": "+format, args...)
	}
}

func (a *actor) record(sequence int64, f fact) {
	a.revisions[f.message] = f.revision
	if sequence != 0 {
		_, taken := a.caused[sequence]
		a.expect(!taken, "sequence %d was given twice", sequence)
		a.caused[sequence] = f
	}
}

func (a *actor) send() {
	d := draft(a.address, strconv.Itoa(len(a.sent)), a.thread) // every instance uses the same keys
	if a.IntN(5) == 0 {
		d.Audience = &clowder.Audience{Kind: clowder.AudienceWhisper, Targets: []string{"cat"}}
	}
	r := must(a.plugin.Send(a.t.Context(), d))
	a.expect(r.ThreadID == a.thread && (r.Sequence == 0) == (d.Audience != nil), "receipt %+v", r)
	a.sent = append(a.sent, r)
	a.record(r.Sequence, fact{r.MessageID, 1})
}

func (a *actor) retry() {
	i := a.IntN(len(a.sent))
	r := must(a.plugin.Send(a.t.Context(), draft(a.address, strconv.Itoa(i), "another body")))
	a.expect(r == a.sent[i], "a retry got %+v for %+v", r, a.sent[i])
}

func (a *actor) append() {
	m := a.sent[a.IntN(len(a.sent))]
	current := a.revisions[m.MessageID]
	request := appendText(m.Handle, fmt.Sprint("op-", current), fmt.Sprint("e-", current), a.thread)
	request.BaseRevision = current + 1
	_, err := a.plugin.AppendElements(a.t.Context(), request)
	a.expect(errors.Is(err, clowder.ErrConflict), "a wrong base: %v", err)
	request.BaseRevision = current
	r, again := must(a.plugin.AppendElements(a.t.Context(), request)), must(a.plugin.AppendElements(a.t.Context(), request))
	a.expect(r.Revision == current+1 && again.Revision == r.Revision && again.Sequence == r.Sequence, "appends %+v and %+v", r, again)
	a.record(r.Sequence, fact{m.MessageID, r.Revision})
}

func (a *actor) trespass() {
	_, sending := a.stranger.Send(a.t.Context(), draft(a.address, "trespass-"+a.plugin.instance, "leak"))
	_, appending := a.stranger.AppendElements(a.t.Context(), appendText(a.sent[0].Handle, "trespass", "leak", "leak"))
	_, reading := a.stranger.Read(a.t.Context(), clowder.ReadRequest{SubscriptionID: a.subscription, Limit: 1})
	for _, err := range []error{sending, appending, reading} {
		a.expect(errors.Is(err, clowder.ErrPermission), "a stranger got %v", err)
	}
}

func (a *actor) toggleGrant() {
	revoking := a.Revoke(a.t.Context(), a.plugin.instance, clowder.CapSend)
	_, err := a.plugin.Send(a.t.Context(), draft(a.address, strconv.Itoa(len(a.sent)), "leak"))
	granting := a.Grant(a.t.Context(), a.plugin.instance, clowder.CapSend)
	a.expect(errors.Is(err, clowder.ErrPermission) && revoking == nil && granting == nil, "revoked: %v, %v, %v", revoking, err, granting)
}

func (a *actor) trim() {
	err := a.Trim(a.t.Context(), a.thread, a.cursor-int64(a.IntN(20)))
	a.expect(err == nil, "trim: %v", err)
}

func (a *actor) follow() {
	got := must(a.plugin.Read(a.t.Context(), clowder.ReadRequest{SubscriptionID: a.subscription, Limit: 1 + a.IntN(32)}))
	if got.Stale {
		a.catchUp()
		return
	}
	for i, e := range got.Events {
		a.expect(e.Sequence == a.cursor+int64(i)+1, "sequence %d at place %d after %d", e.Sequence, i, a.cursor)
		a.seen[e.Sequence] = fact{e.MessageID, e.Revision}
		if e.Envelope != nil {
			a.seen[e.Sequence] = fact{e.Envelope.MessageID, e.Envelope.Revision}
		}
	}
	if got.AckToken != "" && a.IntN(4) > 0 {
		a.ack(got.AckToken)
		a.cursor += int64(len(got.Events))
	}
}

func (a *actor) ack(token clowder.Token) {
	err := a.plugin.Ack(a.t.Context(), clowder.AckRequest{SubscriptionID: a.subscription, AckToken: token})
	a.expect(err == nil, "ack: %v", err)
}

func (a *actor) catchUp() {
	shown := map[string]int64{}
	var head int64 // every revision is one event
	for request := (clowder.SnapshotRequest{SubscriptionID: a.subscription, MaxItems: 1 + a.IntN(16)}); ; {
		page, err := a.plugin.Snapshot(a.t.Context(), request)
		if err != nil {
			a.expect(errors.Is(err, clowder.ErrStale), "snapshot: %v", err)
			return
		}
		for _, m := range page.Items {
			shown[m.MessageID], head = m.Revision, head+m.Revision
		}
		if request.PageToken = page.NextPageToken; page.AckToken != "" {
			a.ack(page.AckToken)
			a.cursor, a.snapshots[head] = head, shown
			return
		}
	}
}

func checkThread(t *testing.T, members ...*actor) {
	truth, revisions, caused := history{}, map[string]int64{}, 0
	for _, a := range members {
		maps.Copy(truth, a.caused)
		maps.Copy(revisions, a.revisions)
		caused += len(a.caused)
	}
	if last := slices.Max(slices.Collect(maps.Keys(truth))); len(truth) != caused || last != int64(caused) {
		t.Fatalf("%d events have %d sequences, up to %d", caused, len(truth), last)
	}
	for _, a := range members {
		for tries := 0; a.cursor < int64(caused) && tries < 1000; tries++ {
			a.follow()
		}
		a.catchUp()
		a.expect(a.cursor == int64(caused), "ended at %d of %d", a.cursor, caused)
		for sequence, f := range a.seen {
			a.expect(truth[sequence] == f, "saw %v at %d, where %v happened", f, sequence, truth[sequence])
		}
		for head, shown := range a.snapshots {
			want := map[string]int64{}
			for sequence := range head {
				want[truth[sequence+1].message] = truth[sequence+1].revision
			}
			a.expect(maps.Equal(shown, want), "the snapshot at %d was not the thread at that moment", head)
		}
	}
	a := members[0]
	stored := must(a.Messages(t.Context(), a.thread, "", 1_000_000))
	a.expect(len(stored) == len(revisions), "%d messages are stored, and %d were sent", len(stored), len(revisions))
	for _, m := range stored {
		a.expect(m.Revision == revisions[m.MessageID] && len(m.Payload.Elements) == int(m.Revision), "stored %+v", m)
		for _, e := range m.Payload.Elements {
			text, _ := e.Text()
			a.expect(text == a.thread, "%s holds %q", a.thread, text)
		}
	}
}
