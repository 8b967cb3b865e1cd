package conform

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/host/clowder"
	"github.com/plugfest/plugfest/internal/clowder/manifest"
	"github.com/plugfest/plugfest/internal/clowder/wire"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The folders of document fixtures, which are named for the verdict.
const (
	valid   = "valid"
	invalid = "invalid"
)

// folders returns the names of a file's folder and of the one above.
func folders(path string) (domain, verdict string) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	dir := filepath.Dir(path)
	return filepath.Base(filepath.Dir(dir)), filepath.Base(dir)
}

func isDocument(path string, root *syntax.Value) bool {
	_, verdict := folders(path)
	return !root.Has("cases") && (verdict == valid || verdict == invalid)
}

// judgeDocument checks a manifest or a messaging document against the verdict of its folder.
func judgeDocument(path string, root *syntax.Value, table clowder.Table) Result {
	domain, want := folders(path)
	result := newResult(want+"/"+strings.TrimSuffix(filepath.Base(path), ".json"), "")
	document := *root
	document.Members = slices.DeleteFunc(slices.Clone(root.Members), func(m syntax.Member) bool { return m.Key == "_meta" })
	definition := root.Get("_meta").Get("schemaRef").Str()

	var reason error
	switch {
	case definition == "" && (domain == "manifest" || domain != "messaging" && manifest.Recognizes(path, root)):
		for _, finding := range manifest.Check(&document, table) {
			// Unless the user asks for another table, the fixtures are those of contract 0.1.0.
			refused := finding.Severity == diag.Error || manifest.NeedsLaterHost(finding) && isBase(table)
			if refused && reason == nil {
				reason = fmt.Errorf("%s [%s]", finding.Message, finding.Rule.ID)
			}
		}
	case definition == "":
		reason = checkRoot(&document)
	case checkOf(definition) == nil:
		return result.failed(fmt.Errorf("unknown schemaRef %q", definition))
	default:
		reason = checkOf(definition)(source(&document))
	}
	switch {
	case reason == nil && want == invalid:
		return result.differing(Mismatch{"verdict", invalid, valid})
	case reason != nil && want == valid:
		return result.differing(Mismatch{"verdict", valid, reason.Error()})
	case reason != nil:
		result.Reason = reason.Error()
	}
	return result
}

func isBase(table clowder.Table) bool {
	return table == nil || maps.Equal(table, clowder.Capabilities())
}

// source returns a value's text, with only the members that it still has.
func source(v *syntax.Value) []byte {
	if !v.Is(syntax.Object) {
		return []byte(v.Span.Text())
	}
	members := make([]string, len(v.Members))
	for i, m := range v.Members {
		members[i] = syntax.QuoteJSON(m.Key) + ":" + m.Value.Span.Text()
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

// checkRoot checks a document that names no definition. Each one that the
// schema's root allows has a required member that no other has.
func checkRoot(document *syntax.Value) error {
	for _, kind := range []struct{ member, definition string }{
		{"address", "MessageDraft"},
		{"actor", "MessageEnvelope"},
		{"eventId", "MessageOutputEvent"},
		{"handle", "AppendElementsRequest"},
		{"messageHandle", "SendReceipt"},
		{"appliedElementIds", "AppendReceipt"},
		{"stale", "SubscriptionReadResponse"},
		{"envelopes", "SnapshotResponse"},
	} {
		if document.Has(kind.member) {
			return checkOf(kind.definition)(source(document))
		}
	}
	const reason = "the document is no draft, envelope, event, append, receipt, read or snapshot"
	return &clowder.Error{Code: clowder.ErrValidation, Reason: reason}
}

// checkOf returns the check for a definition of the messaging schema, or nil.
func checkOf(definition string) func([]byte) error {
	switch definition {
	case "MessageDraft":
		return wire.Shape[clowder.Draft]
	case "MessageEnvelope":
		return wire.Shape[clowder.Envelope]
	case "MessageElement":
		return wire.Shape[clowder.Element]
	case "MessageOutputEvent":
		return wire.Shape[clowder.Event]
	case "CanonicalAudience":
		return wire.Shape[clowder.Audience]
	case "ProvenanceOrigin":
		return wire.Shape[clowder.Origin]
	case "AppendElementsRequest":
		return wire.Shape[clowder.AppendRequest]
	case "SendReceipt":
		return wire.Shape[clowder.SendReceipt]
	case "AppendReceipt":
		return wire.Shape[clowder.AppendReceipt]
	case "SubscriptionReadResponse", "M0CReadResult":
		return wire.Shape[clowder.ReadResult]
	case "SnapshotResponse":
		return wire.Shape[oneShotSnapshot]
	case "M0CSubscribeInput":
		return wire.Shape[clowder.SubscribeRequest]
	case "M0CSubscribeResult":
		return wire.Shape[clowder.SubscribeResult]
	case "M0CReadInput":
		return wire.Shape[clowder.ReadRequest]
	case "M0CAckInput":
		return wire.Shape[clowder.AckRequest]
	case "M0CSnapshotInput":
		return wire.Shape[clowder.SnapshotRequest]
	case "M0CSnapshotResult":
		return wire.Shape[clowder.SnapshotPage]
	case "M0CDeliverInput":
		return wire.Shape[clowder.Delivery]
	}
	return nil
}

// oneShotSnapshot is the snapshot from before paging. Only document fixtures have it.
type oneShotSnapshot struct {
	Envelopes []clowder.Envelope `json:"envelopes"`
	Resume    int64              `json:"resumeSequence"`
}

func (s oneShotSnapshot) Validate() (err error) {
	if len(s.Envelopes) > 128 || s.Resume < 0 || s.Resume >= 1<<53 {
		return errors.New("a snapshot has up to 128 envelopes, and a resumeSequence from 0 to 2^53-1")
	}
	for _, envelope := range s.Envelopes {
		err = errors.Join(err, envelope.Validate())
	}
	return err
}
