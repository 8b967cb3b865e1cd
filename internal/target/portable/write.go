package portable

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

// PutServers writes a package's mcp.json.
func PutServers(o *write.Output, servers *syntax.Value) {
	writeserver.PutFile(o, ServersPath, syntax.NewObject().SetString("$schema", schemaID(Version, "mcp")), servers)
}

// A ServerStyle is how a client's packages go beyond the specification.
type ServerStyle struct {
	Environment bool // the client expands ${VAR}
	// OtherLayout says how to get a layout in which a server starts in the user's project, or is "".
	OtherLayout string
}

// Server returns a server in a package's closed form, or nil if it is dropped.
// Per-server extensions are the caller's.
func Server(o *write.Output, l *writeserver.Launch, style ServerStyle) *syntax.Value {
	worksOnProject := l.WorksOnProject()
	writeserver.ExportRoot(o, l)
	usable := true
	drop := func(at diag.Span, cause string) {
		if usable {
			o.LeaveOut(&l.Component, rule.ComponentDropped, at, "%s, which an Agent Plugins package cannot give it", cause)
		}
		usable = false
	}
	l.UseVariables(variables, func(_ plugin.Variable, at diag.Span) string {
		drop(at, "the server needs the user's project folder")
		return ""
	})
	l.Respell(func(_ string, v plugin.Variable, at diag.Span) (string, bool) {
		switch {
		case v.Meaning != plugin.Environment || !v.Braced || style.Environment:
			return "", false
		case v.HasDefault:
			o.Degrade(&l.Component, rule.VariableLost, at, "an Agent Plugins package cannot read %s from the environment", v.Name).
				So("its default is written in")
		default:
			drop(at, "the server needs "+v.Name+" from the environment")
		}
		return v.Default, true
	})
	if l.Transport == plugin.Stdio {
		localise(l, drop)
	} else if fault := urlFault(l.Fields.Get("url").Text); fault != "" && usable && !style.Environment {
		drop(l.URL.Span, "the server's "+fault+", and needs an exception")
	}
	for _, m := range l.Extra.Fields() {
		if m.Key != "extensions" && usable {
			reportExtra(o, l, m)
		}
	}
	if !usable {
		return nil
	}
	unsetReserved(o, l)
	if worksOnProject {
		reportFolder(o, l, style)
	}
	writeserver.LimitTools(o, l, &readserver.Dialect{}, l.Fields)
	if headers := l.Fields.Get("headers"); headers != nil {
		headers = headers.Clone()
		headers.Members = slices.DeleteFunc(headers.Members, func(m syntax.Member) bool { return m.Value.Text == "" })
		l.Fields.Set("headers", headers)
	}
	return syntax.Merge(syntax.NewObject().SetString("type", l.Label("streamable-http", "stdio")), l.Fields)
}

// localise gives command and cwd the forms of §7.2.1.
func localise(l *writeserver.Launch, drop func(diag.Span, string)) {
	if rel, rooted := plugin.CutRoot(l.Fields.Get("command").Text); rooted {
		l.Fields.SetString("command", "./"+rel)
	}
	if !validCommand(l.Fields.Get("command").Text) {
		drop(l.Command.Span, "the server needs a program at a path outside the plugin")
	}
	if cwd := l.Fields.Get("cwd"); cwd != nil && !validCwd(cwd.Text) {
		drop(cwd.Span, "the server needs a working folder outside the plugin")
	} else if cwd != nil && strings.HasPrefix(l.Cwd.Text, "./") {
		l.Fields.Set("cwd", l.Cwd)
	}
}

// unsetReserved takes out of env the variables that only the client may set (§9.2).
func unsetReserved(o *write.Output, l *writeserver.Launch) {
	for _, name := range variables {
		env := l.Fields.Get("env")
		if !env.Has(name) {
			continue
		}
		if value := env.Get(name); path.Clean(value.Text) != "${"+name+"}" {
			o.Degrade(&l.Component, rule.VariableLost, value.Span, "a package's server cannot set %s", name).
				So("it gets the client's value")
		}
		l.Fields.Set("env", env.Clone().Delete(name))
	}
}

// reportExtra reports a key that a package's closed form has no room for.
func reportExtra(o *write.Output, l *writeserver.Launch, m syntax.Member) {
	o.Carry(&l.Component, keys.Key{Name: m.Key})
	r := rule.ServerDiffers
	switch meaning := o.MeaningOf(&l.Component, m.Key); {
	case meaning.Idle(m.Value):
		return
	case meaning.Class == keys.Restriction:
		r = rule.RestrictionLost
	case m.Key == "note" || m.Key == "description" || m.Key == "title":
		r = rule.FieldDropped
	}
	o.Degrade(&l.Component, r, m.KeySpan, "a package's server cannot have the key %s", read.Quoted(m.Key)).So("the key is left out")
}

// reportFolder reports that a server does not start in the user's project. That is a note, unless another layout would avoid it.
func reportFolder(o *write.Output, l *writeserver.Launch, style ServerStyle) {
	const (
		cause  = "a package's server starts in the plugin's folder"
		effect = "it does not start in the user's project, as it does in the source's client"
	)
	if style.OtherLayout == "" {
		o.Degrade(&l.Component, rule.FieldDropped, l.At, cause).So(effect)
		return
	}
	o.Degrade(&l.Component, rule.ServerDiffers, l.At, cause).So(effect).Help("%s", style.OtherLayout)
}
