package host

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/plugfest/plugfest/host/clowder"
)

func TestOpensVersion1(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host.db")
	if err := os.WriteFile(path, must(os.ReadFile("testdata/v1.db")), 0o600); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t, path, Options{})
	p, address := f.Plugin("a"), must(f.Handles(t.Context(), "a"))[0].Address
	events := f.read(p, f.subscribe(p, address)).Events
	if len(events) != 2 || string(events[1].Elements[0].Payload) != `{"text":"appended"}` {
		t.Fatalf("events: %+v", events)
	}
	if m := must(f.Message(t.Context(), events[0].Envelope.MessageID)); m.Revision != 2 {
		t.Errorf("message: %+v", m)
	}
	if next := must(p.Send(t.Context(), draft(address, "next", ""))); next.Sequence != 3 {
		t.Errorf("next: %+v", next)
	}
}

func TestCommitsReachTheDisk(t *testing.T) {
	f := newFixture(t, filepath.Join(t.TempDir(), "host.db"), Options{})
	for pragma, want := range map[string]int64{"synchronous": 2, "fullfsync": 1} {
		got := must(view(t.Context(), f.store, func(tx *tx) (value int64, err error) {
			err = tx.query("PRAGMA " + pragma).must(&value)
			return value, err
		}))
		if got != want {
			t.Errorf("%s is %d, want %d", pragma, got, want)
		}
	}
}

func TestOpenRefusesAndLeavesAlone(t *testing.T) {
	for setup, want := range map[string]string{
		fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 2", applicationID): "schema version 2",
		"CREATE TABLE notes (body)": "not a database of this host",
		"":                          "not a database",
	} {
		path := filepath.Join(t.TempDir(), "file.db")
		err := os.WriteFile(path, []byte("some notes, which are no database at all"), 0o600)
		if setup != "" {
			err = os.Remove(path)
			conn := must(sqlite3.Open(path))
			err = errors.Join(err, conn.Exec(setup), conn.Close())
		}
		if err != nil {
			t.Fatal(err)
		}
		before := must(os.ReadFile(path))
		if _, err := Open(path, Options{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: the file changed", want)
		}
	}
	if _, err := Open(t.TempDir(), Options{}); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: %v", err)
	}
}

func TestClosedHostRefuses(t *testing.T) {
	f := newFixture(t, "", Options{})
	f.ok(f.Close())
	if err := f.Grant(t.Context(), "a", clowder.CapSend); !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
}

const victimDatabase = "PLUGFEST_TEST_VICTIM_DB"

// TestKillDuringSends kills a process that sends without pause. Each new
// process starts again from the first key, as a plugin that lost its place would.
func TestKillDuringSends(t *testing.T) {
	if path := os.Getenv(victimDatabase); path != "" {
		p, address := newFixture(t, path, Options{}).join("a", "thread")
		for i := 0; ; i++ {
			key := strconv.Itoa(i)
			fmt.Fprintln(os.Stdout, key, must(p.Send(t.Context(), draft(address, key, key))).MessageID)
		}
	}
	path := filepath.Join(t.TempDir(), "host.db")
	acknowledged := map[string]string{}
	for round := range 8 {
		victim := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^TestKillDuringSends$")
		victim.Env, victim.Stderr = append(os.Environ(), victimDatabase+"="+path), os.Stderr
		lines := bufio.NewScanner(must(victim.StdoutPipe()))
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		enough := len(acknowledged) + 20 + 13*round
		for lines.Scan() {
			key, id, _ := strings.Cut(lines.Text(), " ")
			if first, retried := acknowledged[key]; retried && first != id {
				t.Errorf("key %s was %s, and is now %s", key, first, id)
			}
			if acknowledged[key] = id; len(acknowledged) == enough {
				_ = victim.Process.Kill() // Wait tells how it ended
			}
		}
		if err := victim.Wait(); err == nil || len(acknowledged) < enough {
			t.Fatalf("the sender stopped by itself: %v", err)
		}
		checkSurvivors(t, path, acknowledged)
	}
}

func checkSurvivors(t *testing.T, path string, acknowledged map[string]string) {
	f := newFixture(t, path, Options{})
	state := must(f.Inspect(t.Context()))
	f.ok(f.Close())
	// The kill may fall between one commit and its acknowledgement.
	n := len(state.Messages)
	if extra := n - len(acknowledged); extra < 0 || extra > 1 || len(state.Events) != n || len(state.Receipts) != n {
		t.Fatalf("%d acknowledged: %d messages, %d events, %d receipts", len(acknowledged), n, len(state.Events), len(state.Receipts))
	}
	for i, m := range state.Messages[:len(acknowledged)] {
		key, _ := m.Payload.Elements[0].Text()
		if key != strconv.Itoa(i) || acknowledged[key] != m.MessageID || state.Events[i].Sequence != int64(i+1) {
			t.Fatalf("message %d has the key %s and the sequence %d", i, key, state.Events[i].Sequence)
		}
	}
}
