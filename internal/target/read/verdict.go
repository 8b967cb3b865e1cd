package read

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
)

// Each passes on the findings that are not nil, and reports whether there were any.
func Each(then func(*diag.Finding), findings ...*diag.Finding) bool {
	some := false
	for _, f := range findings {
		if f != nil {
			then(f)
			some = true
		}
	}
	return some
}

// RejectingPlugin returns the action, for Each, that rejects a plugin.
func RejectingPlugin(plug *plugin.Plugin) func(*diag.Finding) {
	return func(f *diag.Finding) { RejectPlugin(plug, f) }
}

// Dropping returns the action, for Each, that calls Drop.
func Dropping(c *plugin.Component) func(*diag.Finding) {
	return func(f *diag.Finding) { Drop(c, f) }
}

// DroppingUntranslatable returns the action, for Each, that calls DropUntranslatable.
func DroppingUntranslatable(c *plugin.Component) func(*diag.Finding) {
	return func(f *diag.Finding) { DropUntranslatable(c, f) }
}

// Ignoring is the action, for Each, of a client that passes over a bad field.
func Ignoring(f *diag.Finding) { f.As(diag.Warning).So("the field is ignored") }

// Drop says that the client does not load a component, for the finding's reason.
func Drop(c *plugin.Component, f *diag.Finding) *diag.Finding {
	return DropWithEffect(c, f, "the "+c.Kind.Noun()+" is dropped")
}

// DropUntranslatable is Drop for a component whose meaning cannot be told either.
func DropUntranslatable(c *plugin.Component, f *diag.Finding) *diag.Finding {
	c.Untranslatable = true
	return Drop(c, f)
}

// DropWithEffect is Drop with the caller's words for the effect, as for a component that fails when it is used.
func DropWithEffect(c *plugin.Component, f *diag.Finding, effect string) *diag.Finding {
	c.Lower(plugin.Dropped, f.Message)
	return f.So(effect)
}

// Degrade says that a component works less well than the author meant.
func Degrade(c *plugin.Component, f *diag.Finding, effect string) *diag.Finding {
	c.Lower(plugin.Degraded, f.Message+": "+effect)
	return f.So(effect)
}

// RejectPlugin says that the client loads nothing of a plugin.
func RejectPlugin(plug *plugin.Plugin, f *diag.Finding) *diag.Finding {
	if plug.Rejected == "" {
		plug.Rejected = f.Message
	}
	return f.As(diag.Error).So("the plugin is not loaded")
}
