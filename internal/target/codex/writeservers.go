package codex

import (
	"path"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/portable"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeserver"
)

func writePackageServers(o *write.Output) {
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value {
		if l.Transport == plugin.SSE {
			o.LeaveOut(&l.Component, rule.ComponentDropped, l.Config.Get("type").At(), "Codex skips a package's sse servers")
			return nil
		}
		config := portable.Server(o, l, portable.ServerStyle{OtherLayout: useLegacy})
		if extensions := l.Extra.Get("extensions"); extensions != nil && config != nil {
			o.Degrade(&l.Component, rule.ComponentDropped, l.Extra.KeyAt("extensions"), "a package's server has extensions").
				So("they are passed through, but Codex skips such a server").Help(useLegacy)
			config.Set("extensions", extensions)
			o.Carry(&l.Component, keys.Key{Name: "extensions"})
			o.Record(&l.Component, write.Degraded).SkippedByClient = true
		}
		return config
	})
	if !own {
		portable.PutServers(o, all)
	}
}

// writeLegacyServers returns false if the author's own servers stand.
func writeLegacyServers(o *write.Output) bool {
	all, own := writeserver.Translate(o, func(l *writeserver.Launch) *syntax.Value {
		if l.Target == o.Target && l.Status == plugin.Loaded && !portable.IsPackage(o.Source.Dir) {
			return l.Config
		}
		if l.Transport == plugin.Stdio {
			return legacyProcess(o, l)
		}
		return legacyRemote(o, l)
	})
	if !own {
		writeserver.PutFile(o, legacyServersPath, nil, all)
	}
	return !own
}

// legacyProcess does without variables: the server starts in the plugin, where relative paths reach its files.
func legacyProcess(o *write.Output, l *writeserver.Launch) *syntax.Value {
	writeserver.ExportRoot(o, l)
	cwd, rootedCwd := plugin.CutRoot(l.Fields.Get("cwd").Str())
	inPlugin, usable := rootedCwd || !l.InProject && l.Cwd == nil, true
	l.Respell(func(field string, v plugin.Variable, at diag.Span) (string, bool) {
		if v.Meaning == plugin.Root {
			inPlugin = true
			return write.Up(cwd), field != "cwd"
		}
		if v.Meaning == plugin.Data && usable {
			usable = false
			writeserver.FailBuild(o, l, at, "Codex's legacy layout has no data folder for a server").
				Help("set format: package for codex in plugfest.yaml")
		}
		return "", false
	})
	if !usable {
		return nil
	}
	if inPlugin && l.Cwd != nil && !rootedCwd {
		o.Degrade(&l.Component, rule.ServerDiffers, l.Cwd.Span, "the plugin's files cannot be reached from this cwd").
			So("the server starts in the plugin's folder")
	}
	if inPlugin {
		l.Fields.SetString("cwd", "./"+cwd)
	} else if plugin.Uses(l.Cwd.Str(), plugin.Project) {
		startInProject(o, l)
	}
	l.UseVariables(nil, func(_ plugin.Variable, at diag.Span) string { return writeserver.ProjectAsDot(o, l, at) })
	forwardEnvironment(l)
	return writeserver.Config(o, l, &legacyServers, "")
}

// startInProject leaves cwd out, which is the only way to start a server in the user's project.
func startInProject(o *write.Output, l *writeserver.Launch) {
	if wholeVariable(path.Clean(l.Fields.Get("cwd").Str())) == "" {
		o.Degrade(&l.Component, rule.VariableLost, l.Cwd.Span, "there is no variable for the user's project").
			So("the server starts in the project's own folder, and not in this one")
	}
	l.Fields.Delete("cwd")
}

// forwardEnvironment lists the variables that Codex is to pass on. Where one is
// part of a larger value, which Codex cannot expand, a shell starts the server.
func forwardEnvironment(l *writeserver.Launch) {
	var names, assignments []string
	listed := map[string]bool{}
	collect := func(text string) (found bool) {
		for v := range plugin.Variables(text) {
			found = found || v.Braced
			if v.Braced && !listed[v.Name] {
				listed[v.Name] = true
				names = append(names, v.Name)
			}
		}
		return found
	}
	env := l.Fields.Get("env").Clone()
	env.Members = slices.DeleteFunc(env.Members, func(m syntax.Member) bool {
		forwarded := collect(m.Value.Text)
		if forwarded && m.Value.Text != "${"+m.Key+"}" && m.Value.Text != "${"+m.Key+":-}" {
			assignments = append(assignments, m.Key+"="+m.Value.Text)
		}
		return forwarded
	})
	call := append(l.Fields.Get("command").Strings(), l.Fields.Get("args").Strings()...)
	if collect(strings.Join(call, " ")) || assignments != nil {
		line := "exec " + write.ShellLine(slices.Concat([]string{"env"}, assignments, call))
		l.Fields.SetString("command", "sh").Set("args", syntax.NewStrings("-c", line))
	}
	l.Fields.Delete("env").Set("env", env.OrNil()).Set("env_vars", syntax.NewStrings(names...).OrNil())
}

func legacyRemote(o *write.Output, l *writeserver.Launch) *syntax.Value {
	fixed, fromEnvironment, token := syntax.NewObject(), syntax.NewObject(), ""
	for _, m := range l.Fields.Get("headers").Clone().Fields() {
		bearer, isBearer := strings.CutPrefix(m.Value.Text, "Bearer ")
		if name := wholeVariable(bearer); name != "" && isBearer && strings.EqualFold(m.Key, "Authorization") {
			token = name
		} else if name := wholeVariable(m.Value.Text); name != "" {
			fromEnvironment.Add(m.Key, syntax.NewString(name))
		} else {
			fixed.Add(m.Key, m.Value)
		}
	}
	l.Fields.Delete("headers").Set("http_headers", fixed.OrNil())
	usable := true
	l.Respell(func(_ string, v plugin.Variable, at diag.Span) (string, bool) {
		if v.Braced && v.HasDefault {
			o.Degrade(&l.Component, rule.VariableLost, at, "Codex cannot read %s from the environment here", v.Name).
				So("its default is written in")
		} else if v.Braced && usable {
			usable = false
			o.LeaveOut(&l.Component, rule.ComponentDropped, at,
				"the server needs %s from the environment, which Codex reads only as a whole header or a bearer token", v.Name)
		}
		return v.Default, v.Braced
	})
	if !usable {
		return nil
	}
	if l.Transport == plugin.SSE {
		o.Degrade(&l.Component, rule.ServerDiffers, l.Config.Get("type").At(), "Codex has no sse transport").
			So("the server is spoken to as streamable HTTP")
	}
	l.Fields.Set("env_http_headers", fromEnvironment.OrNil()).SetString("bearer_token_env_var", token)
	return writeserver.Config(o, l, &legacyServers, "http")
}

// wholeVariable returns the name of the variable that is all of text, or "".
func wholeVariable(text string) string {
	for v := range plugin.Variables(text) {
		if v.Start == 0 && v.End == len(text) && v.Default == "" {
			return v.Name
		}
	}
	return ""
}
