package conform

import (
	"context"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/adapter"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
	"github.com/plugfest/plugfest/internal/dev/testenv"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A mutant is the real host with one guard broken: before a request of one
// method reaches the host, a flaw removes what the guard would have caught.
type mutant struct {
	adapter.Reference
	ctx    context.Context
	method string
	flaw   func(m *mutant, caller *string, input fixture.Object)
	// cover, if set, is the refusal to answer with, although the flaw let the operation through.
	cover clowder.Code
}

func (m *mutant) Do(ctx context.Context, request adapter.Request) (adapter.Response, error) {
	if m.ctx = ctx; request.Method != m.method {
		return m.Reference.Do(ctx, request)
	}
	var input fixture.Object
	check(json.Unmarshal(request.Input, &input))
	before, _ := json.Marshal(input, json.Deterministic(true))
	caller := request.Instance
	m.flaw(m, &request.Instance, input)
	request.Input, _ = json.Marshal(input, json.Deterministic(true))
	response, err := m.Reference.Do(ctx, request)
	if m.cover != "" && (caller != request.Instance || string(before) != string(request.Input)) {
		response = adapter.Response{Error: &clowder.Error{Code: m.cover}}
	}
	return response, err
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func onHost[Result any](m *mutant, method, instance string, input any) (result Result) {
	data, _ := json.Marshal(input)
	response, err := m.Reference.Do(m.ctx, adapter.Request{Method: method, Instance: instance, Input: data})
	check(err)
	check(json.Unmarshal(response.Result, &result))
	return result
}

func (m *mutant) state() host.State {
	return onHost[host.State](m, adapter.Inspect, "", adapter.Args{})
}

func (m *mutant) issue(scope host.Scope) clowder.Address {
	scope.Send, scope.Subscribe = true, true
	return onHost[clowder.Address](m, adapter.IssueHandle, "", scope)
}

func (m *mutant) scopeOf(input fixture.Object) host.Scope {
	for _, h := range m.state().Handles {
		if h.Address.Handle == member[string](input, "address", "handle") {
			return h.Scope
		}
	}
	panic("no such handle")
}

func drop(path ...string) func(*mutant, *string, fixture.Object) {
	return func(_ *mutant, _ *string, input fixture.Object) {
		delete(member[fixture.Object](input, path[:len(path)-1]...), path[len(path)-1])
	}
}

func assumeGrant(capability clowder.Capability) func(*mutant, *string, fixture.Object) {
	return func(m *mutant, caller *string, _ fixture.Object) {
		onHost[any](m, adapter.Grant, *caller, adapter.Args{Capabilities: []clowder.Capability{capability}})
	}
}

// forgetful hides part of the store, as a host that had lost it would.
type forgetful struct {
	adapter.Reference
	since  string // the method after which it is lost
	active bool
	lose   func(*host.State)
}

func (f *forgetful) Do(ctx context.Context, request adapter.Request) (adapter.Response, error) {
	response, err := f.Reference.Do(ctx, request)
	f.active = f.active || request.Method == f.since
	if f.active && request.Method == adapter.Inspect {
		var state host.State
		check(json.Unmarshal(response.Result, &state))
		f.lose(&state)
		response.Result, _ = json.Marshal(state)
	}
	return response, err
}

const (
	send   = string(clowder.MethodSend)
	extend = string(clowder.MethodAppend)
)

type brokenGuard struct {
	upstream, ours string
	subject        func() adapter.Subject
	// failure is part of what must be reported. With a side effect here, the host has given the right verdict.
	failure string
}

func breaking(method string, cover clowder.Code, flaw func(*mutant, *string, fixture.Object)) func() adapter.Subject {
	return func() adapter.Subject { return &mutant{method: method, flaw: flaw, cover: cover} }
}

func losing(since string, lose func(*host.State)) func() adapter.Subject {
	return func() adapter.Subject { return &forgetful{since: since, lose: lose} }
}

func brokenGuards() []brokenGuard {
	const letThrough, wroteAnyway = "actual success", "messages unchanged"
	type input = fixture.Object
	return []brokenGuard{
		{"raw-thread-id-rejection", "send-refuses-raw-thread-id", breaking(send, clowder.ErrPermission, func(m *mutant, caller *string, in input) {
			in["address"] = m.issue(host.Scope{Instance: *caller, Thread: member[string](in, "address", "threadId")})
		}), wroteAnyway},
		{"system-audience-dual-rejection", "send-refuses-system-audience", breaking(send, "", drop("draftAudience")), letThrough},
		{"cross-instance-handle-rejection", "append-refuses-foreign-handle", breaking(extend, clowder.ErrPermission, func(m *mutant, caller *string, _ input) {
			*caller = m.state().Messages[0].Actor.ID
		}), wroteAnyway},
		{"origin-forgery-rejection", "origin-refuses-other-plugin", breaking(send, clowder.ErrPermission, drop("payload", "provenance", "origin")), "provenance"},
		{"base-revision-conflict-zero-change", "append-refuses-old-base-revision", breaking(extend, clowder.ErrConflict, drop("baseRevision")), "idempotency_ledger"},
		{"stale-cursor-snapshot-roundtrip", "stale-read-and-snapshot", breaking(adapter.Trim, "", drop("throughSequence")), "subscription state_equals"},
		{"stale-cursor-snapshot-roundtrip", "stale-read-and-snapshot", breaking(string(clowder.MethodSnapshot), "", func(m *mutant, _ *string, _ input) {
			if state := m.state(); len(state.Events) > 0 { // the snapshot's view is not the one that it resumes after
				onHost[any](m, adapter.Post, "", host.Post{Thread: state.Subscriptions[0].Thread, Actor: state.Messages[0].Actor, Payload: state.Messages[0].Payload})
			}
		}), "snapshot round_trip"},
		{"cross-subscription-ack-rejection", "ack-refuses-token-of-other-subscription", breaking(string(clowder.MethodAck), "", func(m *mutant, caller *string, in input) {
			request := clowder.SnapshotRequest{SubscriptionID: member[string](in, "subscriptionId"), MaxItems: 64}
			in["ackToken"] = onHost[clowder.SnapshotPage](m, string(clowder.MethodSnapshot), *caller, request).AckToken
		}), letThrough},
		{"reply-to-cross-thread-leakage", "reply-refuses-other-thread", breaking(send, clowder.ErrValidation, func(m *mutant, caller *string, in input) {
			if in["replyTo"] != nil {
				in["address"] = m.issue(host.Scope{Instance: *caller, Thread: m.state().Messages[0].ThreadID})
			}
		}), "reply_preview none"},
		{"epistemic-status-upgrade-rejection", "epistemic-user-intent-from-inference", breaking(extend, clowder.ErrValidation, func(_ *mutant, _ *string, in input) {
			delete(member[input](member[[]any](in, "elements")[0]), "epistemicStatus")
		}), "output_events"},
		{"preset-l2-rejected", "preset-refuses-l2", breaking(adapter.GrantPreset, "", func(m *mutant, caller *string, in input) {
			onHost[any](m, adapter.Grant, *caller, in)
		}), "grant_state unchanged"},
		{"preset-visible-revocable", "revoke-leaves-grant-visible", losing(adapter.Revoke, func(s *host.State) { s.Grants = nil }), `"visible":false`},
		{"whisper-target-beyond-default-empty-grant-rejected", "whisper-targets-start-empty", breaking(send, "", func(m *mutant, _ *string, in input) {
			scope := m.scopeOf(in)
			scope.WhisperTargets = []string{member[[]any](in, "draftAudience", "targets")[0].(string)}
			in["address"] = m.issue(scope)
		}), letThrough},
		{"append-without-grant-rejected", "append-needs-grant", breaking(extend, "", assumeGrant(clowder.CapAppend)), letThrough},
		{"denied-on-message-rejected", "deliver-needs-grant", breaking(adapter.Deliver, "", assumeGrant(clowder.CapOnMessage)), letThrough},
		{"permission-matrix-complete", "permission-matrix", losing(adapter.Reset, func(s *host.State) { delete(s.Capabilities, "secret.read") }), "no secret.read"},
		{"permission-matrix-complete", "permission-matrix", breaking(adapter.IssueHandle, "", func(_ *mutant, _ *string, in input) {
			in["whisperTargets"] = []string{"everyone"}
		}), `"defaultWhisperTargets":["everyone"]`},
		{"delete-replay-events-preserves-canonical-messages", "delete-replay-keeps-messages", losing(adapter.DiscardEvents, func(s *host.State) { s.Messages = nil }), wroteAnyway},
		{"delete-replay-events-preserves-canonical-messages", "delete-replay-keeps-messages", breaking(adapter.DiscardEvents, "", drop("throughSequence")), "replay_events"},
	}
}

func casesOf(t *testing.T, file *diag.File) map[string]fixture.Case {
	root, bad := syntax.ParseJSON(file)
	if bad != nil {
		t.Fatal(bad)
	}
	cases, err := fixture.Parse(root)
	check(err)
	byID := map[string]fixture.Case{}
	for _, c := range cases {
		byID[c.ID] = c
	}
	return byID
}

func expectCaught(t *testing.T, guard brokenGuard, c fixture.Case) {
	subject := guard.subject()
	defer subject.Close()
	result, err := runCase(t.Context(), subject, c)
	if err != nil || result.Passed || result.Error != "" || !strings.Contains(strings.Join(result.Failures, "\n"), guard.failure) {
		t.Errorf("%s: want a failure with %q, got %q, %v", guard.ours, guard.failure, result.Failures, err)
	}
}

func TestOurSuiteCatchesEachBrokenGuard(t *testing.T) {
	suite, err := fixture.Suite(nil)
	check(err)
	cases := casesOf(t, diag.NewFile(builtIn, string(suite)))
	for _, guard := range brokenGuards() {
		expectCaught(t, guard, cases[guard.ours])
	}
}

func TestUpstreamCasesCatchEachBrokenGuard(t *testing.T) {
	file, err := syntax.ReadFile(testenv.Shared(t, "clowder/seed/fixtures/behavior/messaging/adversarial-invariants.json"))
	check(err)
	cases, uncovered := casesOf(t, file), casesOf(t, file)
	for _, guard := range brokenGuards() {
		expectCaught(t, guard, cases[guard.upstream])
		delete(uncovered, guard.upstream)
	}
	for id := range uncovered {
		t.Errorf("no test breaks the guard of %s", id)
	}
}
