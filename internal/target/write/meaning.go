package write

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/hook/protocol"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read/reference"
)

// A Client is a target's key tables, with its names.
type Client struct {
	Name, Title string
	*keys.Tables
	Text *reference.Dialect
	// Hooks returns its protocol for hooks. It is nil if it has none.
	Hooks func() *protocol.Protocol
}

// HookProtocol returns the protocol of a client that has hooks.
func (o *Output) HookProtocol(client string) *protocol.Protocol { return o.client(client).Hooks() }

// Keys returns this target's own tables.
func (o *Output) Keys() *keys.Tables { return o.client(o.Target).Tables }

// WithAgentKeys gives the target another client's keys for agents, where that client is to load the target's agents.
func (o *Output) WithAgentKeys(agent keys.Table) {
	extended := *o.Keys()
	extended.Agent = agent
	o.Clients = slices.Clone(o.Clients)
	o.Clients[o.indexOf(o.Target)].Tables = &extended
}

// Dialect returns the words of this target's texts.
func (o *Output) Dialect() *reference.Dialect { return o.DialectOf(o.Target) }

// DialectOf returns the words of any target's texts.
func (o *Output) DialectOf(target string) *reference.Dialect { return o.client(target).Text }

// WithAgentsOf has texts name agents as another client does, where that client is to load the target's agents.
func (o *Output) WithAgentsOf(client *reference.Dialect) {
	mixed := *o.Dialect()
	mixed.Agent = client.Agent
	o.Clients = slices.Clone(o.Clients)
	o.Clients[o.indexOf(o.Target)].Text = &mixed
}

func (o *Output) indexOf(client string) int {
	return slices.IndexFunc(o.Clients, func(c Client) bool { return c.Name == client })
}

func (o *Output) client(name string) Client { return o.Clients[o.indexOf(name)] }

// A Meaning is what a key of the source stands for.
type Meaning struct {
	keys.Key
	// Client is the one that knows the key. It is empty if none does.
	Client Client
	// Borrowed says that this is not the client that read the source, to which the key means nothing.
	Borrowed bool
}

// MeaningOf looks up a key of a component, or of the manifest if c is nil.
// An author who wrote another client's key meant what it means there.
func (o *Output) MeaningOf(c *plugin.Component, name string) Meaning {
	reader, kind := o.readerOf(c)
	if key, known := o.client(reader).Of(kind).Find(name); known {
		return Meaning{Key: key, Client: o.client(reader)}
	}
	for _, other := range o.Clients {
		if key, known := other.Of(kind).Find(name); known {
			return Meaning{Key: key, Client: other, Borrowed: true}
		}
	}
	return Meaning{Key: keys.Key{Name: name}, Borrowed: true}
}

func (o *Output) readerOf(c *plugin.Component) (target string, kind plugin.Kind) {
	if c == nil {
		return o.Source.Target, ""
	}
	return c.Target, c.Kind
}
