package eval_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/all"
)

var update = flag.Bool("update", false, "put every answer through the real clients, and record their complaints")

// complaints are the words in which a version of a client reports each of its API's answers.
type complaints struct {
	Version string            `json:"version"`
	Words   map[string]string `json:"words"` // by the answer's name
}

func complaintsPath(name string) string { return filepath.Join("testdata", "complaints", name+".json") }

// recorded returns the complaints of a client's pinned version.
func recorded(t *testing.T, name string) complaints {
	t.Helper()
	var c complaints
	data, err := os.ReadFile(complaintsPath(name))
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if pin := target.Pin(all.Named(name)); err != nil || c.Version != pin {
		const advice = ".ci/run go test ./internal/eval -update -run TestRecordComplaints/"
		t.Fatalf("%s %s is not recorded (%v); run %s%s", name, pin, err, advice, name)
	}
	return c
}

// complainOf has the model give one answer to every request, and returns what the client made of it.
// It holds that eval stops at an error that cannot pass, and would try again after any other.
func (w *world) complainOf(a answer) (words string, requests int) {
	w.Helper()
	var count atomic.Int32
	w.handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			count.Add(1)
		}
		if w.name == "qwen" { // it would spend over a minute on its own tries, and after a 500 it still does
			rw.Header().Set("Retry-After-Ms", "1")
		}
		a.ServeHTTP(rw, r)
	})
	args, stopped := []string{"--concurrency", "1"}, w.name+": "+a.cause+": "
	if a.cause == "" { // the second try then meets the cap, which spares the test a start of the client
		args, stopped = append(args, "--max-runs", "1"), "the cap of 1 run was reached"
	}
	o := w.eval(3, args...)
	w.want(o, "error 0/0", "unfinished 0/0")
	w.has(o.stderr, "the run stopped early: "+stopped)
	w.has(o.stdout, `"startedRuns": 1`)
	return strings.TrimPrefix(strings.Join(o.Cases[0].Errors, ""), a.cause+": "), int(count.Load())
}

// Every answer through every client takes minutes, and shows nothing new until a pin changes.
func TestRecordComplaints(t *testing.T) {
	if !*update {
		t.Skip("needs -update")
	}
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit("- text", "+ alpha"))
		c := complaints{Version: w.driver.Info().Measured, Words: map[string]string{}}
		for _, a := range answersFor(name) {
			c.Words[a.name], _ = w.complainOf(a)
		}
		var text bytes.Buffer
		if err := diag.WriteJSON(&text, c); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(complaintsPath(name), text.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	})
}

func TestOnlyErrorsThatMayPassAreTriedAgain(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		words := recorded(t, name).Words
		for _, a := range answersFor(name) {
			cause := ""
			if refusal, ok := errors.AsType[*client.Refusal](client.ModelFailure(words[a.name])); ok {
				cause = refusal.Cause
			}
			if words[a.name] == "" || cause != a.cause {
				t.Errorf("%s: the cause of %q is %q, want %q", a.name, words[a.name], cause, a.cause)
			}
		}
	})
}

// One start for each way in which a client reports a failure holds the driver, and the record, to the real client.
func TestClientsComplainAsRecorded(t *testing.T) {
	eachClient(t, func(t *testing.T, name string) {
		w := newWorld(t, name, kit("- text", "+ alpha"))
		for _, a := range answersFor(name) {
			// Claude stands for a refusal in any client. Copilot and OpenCode have another event for one,
			// and OpenCode's is in TestBedrockProfileSignsForClientsOfManyProviders.
			isLive := a.name == "rate" || a.name == "expired" && (name == "claude" || name == "copilot")
			if !isLive {
				continue
			}
			words, requests := w.complainOf(a)
			if want := recorded(t, name).Words[a.name]; words != want {
				t.Errorf("%s: the client says %q, and the record %q", a.name, words, want)
			}
			// Qwen Code cannot be kept from trying again. Copilot and OpenCode are ended, on a busy machine a moment late.
			if requests != 1 && !slices.Contains([]string{"qwen", "copilot", "opencode"}, name) {
				t.Errorf("%s: the client sent %d requests, and only eval may try again", a.name, requests)
			}
		}
	})
}
