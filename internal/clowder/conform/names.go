package conform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plugfest/plugfest/internal/clowder/fixture"
)

// The kinds of name. A value that the host makes during a case is called by
// its kind and number, as in message#1.
const (
	kindMessage      = "message"
	kindSubscription = "subscription"
	kindHandle       = "handle"
	kindAck          = "ack"
	kindPage         = "page"
	kindDelivery     = "delivery"
)

// kindOf returns the kind of name that a member holds, or "".
func kindOf(key string) string {
	switch key {
	case "messageId", "replyTo":
		return kindMessage
	case "subscriptionId":
		return kindSubscription
	case "token", "handle", "threadHandle":
		return kindHandle
	case "ackToken", "snapshotAckToken":
		return kindAck
	case "pageToken", "nextPageToken":
		return kindPage
	case "deliveryId":
		return kindDelivery
	}
	return ""
}

type name struct{ space, text string }

// nameOf puts all tokens in one space, so that a case can pass one kind for another.
func nameOf(kind, text string) name {
	if kind == kindAck || kind == kindPage {
		kind = kindHandle
	}
	return name{kind, text}
}

// names translates between a fixture's ids and the ones that the host made.
type names struct {
	toHost, toFixture map[name]string
	counts            map[string]int
}

func newNames() *names {
	return &names{map[name]string{}, map[name]string{}, map[string]int{}}
}

func (n *names) bind(kind, inFixture, inHost string) {
	n.toHost[nameOf(kind, inFixture)] = inHost
	n.toFixture[nameOf(kind, inHost)] = inFixture
}

// next returns a new name with a prefix.
func (n *names) next(prefix string) string {
	n.counts[prefix]++
	return fmt.Sprintf("%s#%d", prefix, n.counts[prefix])
}

// inHost leaves an unknown name as it is, for the host to refuse.
func (n *names) inHost(kind, text string) string {
	if translated, ok := n.toHost[nameOf(kind, text)]; ok {
		return translated
	}
	return text
}

// inFixture names a value at first sight. Ack and page tokens are named anew
// each time, because one host repeats them where another does not.
func (n *names) inFixture(kind, text string) string {
	if _, ok := n.toFixture[nameOf(kind, text)]; !ok || kind == kindAck || kind == kindPage {
		n.bind(kind, n.next(kind), text)
	}
	return n.toFixture[nameOf(kind, text)]
}

// rename copies a JSON value with every name in it translated.
func rename(value any, translate func(kind, text string) string) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = rename(item, translate)
		}
		return items
	case fixture.Object:
		members := maps.Clone(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if text, ok := value[key].(string); ok && kindOf(key) != "" {
				members[key] = translate(kindOf(key), text)
			} else if key != "elements" && key != "sourceAddress" { // those hold the plugin's own words
				members[key] = rename(value[key], translate)
			}
		}
		return members
	}
	return value
}
