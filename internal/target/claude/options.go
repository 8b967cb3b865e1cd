package claude

import (
	"cmp"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/check"
	"github.com/plugfest/plugfest/internal/target/read/readserver"
	"github.com/plugfest/plugfest/internal/target/write"
)

// readOptions reads the options of the plugin, and those of its channels, which its servers can use alike.
func readOptions(p *read.Pass, plug *plugin.Plugin) {
	readUserConfig(p, plug, plug.Manifest)
	for _, channel := range plug.Manifest.Get("channels").List() {
		readUserConfig(p, plug, channel)
	}
}

func readUserConfig(p *read.Pass, plug *plugin.Plugin, holder *syntax.Value) {
	reject := read.RejectingPlugin(plug)
	if read.Each(reject, check.Type(p, holder, "userConfig", syntax.Object)) {
		return
	}
	options := holder.Get("userConfig")
	for _, m := range options.Fields() {
		option := m.Value
		if !isOptionKey(m.Key) {
			f := p.Report(rule.NameInvalid, m.KeySpan, "the option key %s is not allowed", read.Quoted(m.Key)).
				Help("use letters, digits and underscores")
			reject(f)
		}
		if !read.Each(reject, check.Type(p, options, m.Key, syntax.Object)) {
			read.Each(reject,
				check.Required(p, option, "title", syntax.String),
				check.Required(p, option, "type", syntax.String),
				check.Required(p, option, "description", syntax.String),
				check.OneOf(p, option, "type", "string", "number", "boolean", "directory", "file"),
			)
			known := []string{"type", "title", "description", "required", "default", "multiple", "sensitive", "min", "max", "options"}
			read.Each(reject, check.Closed(p, option, known...)...)
		}
		plug.Options = append(plug.Options, plugin.Option{
			Key: m.Key, Title: option.Get("title").Str(), Description: option.Get("description").Str(),
			Default: option.Get("default"), Required: option.Get("required").True(), Sensitive: option.Get("sensitive").True(),
		})
	}
}

// An optionUse is one ${user_config.KEY}.
type optionUse struct {
	*plugin.Option
	at diag.Span
}

// optionUses returns the declared options in a text, and reports the others.
func optionUses(p *read.Pass, plug *plugin.Plugin, c *plugin.Component, text string, in diag.Span) []optionUse {
	if !strings.Contains(text, "${user_config.") {
		return nil
	}
	var uses []optionUse
	for v := range plugin.Variables(text) {
		if v.Meaning != plugin.UserOption {
			continue
		}
		at := in.Find(text[v.Start:v.End])
		if option := plug.Option(v.Name); option != nil {
			uses = append(uses, optionUse{option, at})
			continue
		}
		f := p.Report(rule.OptionUndeclared, at, "the option %s is not declared in userConfig", read.Quoted(v.Name))
		read.Degrade(c, f, "the placeholder is passed on as written")
		if c.Kind != plugin.MCP && c.Kind != plugin.HookKind {
			f.As(diag.Warning)
		}
	}
	return uses
}

func checkOptionUses(p *read.Pass, plug *plugin.Plugin) {
	for _, server := range plug.Servers {
		if !server.Untranslatable {
			checkServerOptions(p, plug, server)
		}
	}
	for _, hook := range plug.Hooks {
		for _, use := range optionUses(p, plug, &hook.Component, hook.Command.Str(), hook.At) {
			if !hook.Handler.Has("args") {
				f := p.Report(rule.HookCommand, use.at, "a user option cannot be put into a shell command").
					Help("give the handler args, or read CLAUDE_PLUGIN_OPTION_%s in the script", strings.ToUpper(use.Key))
				read.DropWithEffect(&hook.Component, f, "the hook is refused when it fires")
			}
		}
	}
	if len(plug.Options) == 0 {
		return // with no options at all, a mention in a body is prose about them
	}
	for _, prompt := range plug.Prompts {
		for _, use := range optionUses(p, plug, &prompt.Component, prompt.Body.Text(), prompt.Body) {
			if use.Sensitive {
				f := p.Report(rule.OptionWithheld, use.at, "the option %s is sensitive", use.Key)
				read.Degrade(&prompt.Component, f, "its value is withheld from the text")
			} else if use.Default == nil && !use.Required {
				p.Report(rule.OptionUnset, use.at, "the option %s has no default", use.Key).
					So("until the user sets it, the model sees the placeholder").Help("give it a default")
			}
		}
	}
}

func checkServerOptions(p *read.Pass, plug *plugin.Plugin, server *plugin.Server) {
	for value := range readserver.Values(server) {
		for _, use := range optionUses(p, plug, &server.Component, value.Text, value.Span) {
			if use.Default != nil {
				continue
			}
			f := p.Report(rule.OptionUnset, use.at, "the option %s has no default", use.Key)
			switch {
			case use.Required:
				read.Degrade(&server.Component, f.As(diag.Note), "until the user sets it, the server is missing, with no error")
			case !use.Sensitive:
				f.So("until the user sets it, the server gets an empty string").Help("give it a default, or make it required")
			default:
				f.As(diag.Note).So("until the user sets it, the server gets an empty string")
			}
		}
	}
}

// isOptionKey reports whether a key is made of letters, digits and underscores, and does not start with a digit.
func isOptionKey(key string) bool { return read.MadeOf(key, "_") && key[0] > '9' }

// writeOptions makes Claude ask for the options that another client's manifest declares.
func writeOptions(o *write.Output, manifest *syntax.Value) {
	if o.Own != nil {
		return
	}
	declared := syntax.NewObject()
	for _, option := range o.Source.Options {
		if !isOptionKey(option.Key) {
			return // the options are then reported as lost
		}
		title := cmp.Or(option.Title, option.Key)
		fields := syntax.NewObject().SetString("type", "string").SetString("title", title)
		fields.SetString("description", cmp.Or(option.Description, title)).SetString("default", option.Default.Scalar())
		if option.Required {
			fields.Set("required", syntax.NewBool(true))
		}
		if option.Sensitive {
			fields.Set("sensitive", syntax.NewBool(true))
		}
		declared.Set(option.Key, fields)
	}
	manifest.Set("userConfig", declared.OrNil())
}
