package conform

import (
	"cmp"
	"slices"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

const lastRevision = clowder.MaxAppendsPerMessage + 1

// givenMessage is an entry of state.messages. All but the id may be left out.
type givenMessage struct {
	ID         string             `json:"messageId"`
	Thread     string             `json:"threadId"`
	Revision   *int64             `json:"revision"`
	Text       string             `json:"text"`
	Audience   *clowder.Audience  `json:"audience"`
	Elements   []clowder.Element  `json:"elements"`
	Payload    clowder.Payload    `json:"payload"`
	Provenance clowder.Provenance `json:"provenance"`
	Status     clowder.Status     `json:"epistemicStatus"`
}

func (m givenMessage) status() clowder.Status {
	return cmp.Or(m.Payload.Provenance.Status, m.Provenance.Status, m.Status, clowder.Inference)
}

// givenReceipt is an entry of state.idempotencyLedger.
type givenReceipt struct {
	Key       string `json:"idempotencyKey"`
	Operation string `json:"operationId"`
	MessageID string `json:"messageId"`
	Instance  string `json:"pluginInstanceId"`
}

func (w *world) seedMessages() {
	messages, handles := slices.Clone(w.state.Messages), w.handles(fixture.MessageHandle)
	isGiven := func(id string) bool {
		return slices.ContainsFunc(messages, func(m givenMessage) bool { return m.ID == id })
	}
	// A receipt, or another's handle, cannot exist without its message.
	for i := range w.state.Ledger {
		r := &w.state.Ledger[i]
		if r.MessageID == "" && r.Operation != "" && len(handles) > 0 {
			r.MessageID = handles[0].MessageID
		}
		if r.Key+r.Operation != "" && (r.MessageID == "" || !isGiven(r.MessageID)) {
			r.MessageID = w.names.next(scaffold)
			messages = append(messages, givenMessage{ID: r.MessageID})
		}
	}
	for i, h := range handles {
		if h.Owner != w.caller && !isGiven(h.MessageID) {
			handles[i].MessageID = w.names.next(scaffold)
			messages = append(messages, givenMessage{ID: handles[i].MessageID})
		}
	}
	for _, m := range messages {
		w.seedMessage(m, slices.DeleteFunc(slices.Clone(handles), func(h fixture.Handle) bool { return h.MessageID != m.ID }))
	}
}

// seedMessage sends a message, and appends to it until it has its revision.
func (w *world) seedMessage(m givenMessage, handles []fixture.Handle) {
	// A message has one sender. If several claim it, the one that the operation uses counts.
	var own fixture.Handle
	for _, h := range handles {
		if own.Token == "" || h.Token == member[string](w.When.Input, "handle", "token") {
			own = h
		}
	}
	if m.Thread != "" && own.ThreadID != "" && m.Thread != own.ThreadID {
		w.fail("the message %s is in %s and its handle in %s, which no real host can hold", m.ID, m.Thread, own.ThreadID)
	}
	sender, key := own.Owner, ""
	var operations []string
	for _, r := range w.state.Ledger {
		if r.MessageID == m.ID && r.Key+r.Operation != "" {
			sender = cmp.Or(sender, r.Instance, w.caller)
			key = cmp.Or(r.Key, key)
			if r.Operation != "" {
				operations = append(operations, r.Operation)
			}
		}
	}
	sender = cmp.Or(sender, scaffold)
	w.lend(sender, clowder.CapSend, clowder.CapAppend)

	batches := w.batches(m, len(operations))
	thread := cmp.Or(m.Thread, own.ThreadID, w.defaultThread())
	receipt := ask[clowder.SendReceipt](w, clowder.MethodSend, sender, clowder.Draft{
		Address:        w.scaffoldHandle(sender, thread, cmp.Or(m.Audience, &clowder.Audience{}).Targets),
		IdempotencyKey: cmp.Or(key, w.names.next(scaffold)),
		Audience:       m.Audience,
		Payload:        clowder.Payload{Provenance: clowder.Provenance{Status: m.status()}, Elements: batches[0]},
	})
	w.names.bind(kindMessage, m.ID, receipt.MessageID)
	for len(operations) < len(batches)-1 {
		operations = slices.Insert(operations, 0, w.names.next(scaffold))
	}
	for i, elements := range batches[1:] {
		tell(w, clowder.MethodAppend, sender, clowder.AppendRequest{Handle: receipt.Handle, OperationID: operations[i], Elements: elements})
	}
	if m.Revision != nil {
		w.revisions[m.ID] = int64(len(batches)) - *m.Revision
	}
	for _, h := range handles {
		if h.Owner == sender {
			w.names.bind(kindHandle, h.Token, receipt.Handle.Token)
		}
	}
}

// batches splits a message's elements into one send and its appends. There
// are more appends than the revision says if the elements need them, and never
// more than the contract allows.
func (w *world) batches(m givenMessage, fewestAppends int) [][]clowder.Element {
	elements := slices.Concat(m.Elements, m.Payload.Elements)
	for i := range elements {
		elements[i].Kind = cmp.Or(elements[i].Kind, clowder.ElementText)
		if elements[i].Payload == nil {
			elements[i].Payload = clowder.Text("", "").Payload
		}
	}
	if len(elements) == 0 {
		elements = append(elements, clowder.Text(w.names.next(scaffold), m.Text))
	}
	revision := min(*cmp.Or(m.Revision, new(int64)), lastRevision)
	claimsStatus := slices.ContainsFunc(elements, func(e clowder.Element) bool {
		return cmp.Or(e.Status, m.status()) != clowder.Inference
	})
	const most = clowder.MaxElementsPerOperation
	batches := make([][]clowder.Element, max(int(revision), fewestAppends+1, (len(elements)+most-1)/most))
	for i := range batches {
		// Leave one for each later batch, so that fillers are added only if there are too few.
		later := len(batches) - 1 - i
		n := min(most, len(elements), max(len(elements)-later, 1))
		if i == 0 && claimsStatus { // only a draft may claim a status freely
			n = min(most, len(elements))
		}
		batches[i], elements = elements[:n], elements[n:]
		if n == 0 {
			batches[i] = []clowder.Element{w.filler()}
		}
	}
	return batches
}
