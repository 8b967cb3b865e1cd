package build

import (
	"cmp"
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/build/updatecheck"
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/write"
)

// addUpdateCheck puts the script into a plugin and asks its writer for the hook.
func addUpdateCheck(o *write.Output, config *project.Config, check *project.UpdateCheck, to destination) {
	notifier, ok := to.Target.(target.Notifier)
	if check == nil || !ok {
		return
	}
	at, meta := check.At.Or(config.Raw.At()), o.Meta()
	repository := cmp.Or(check.Repository, config.Repository(to.name), meta.Get("repository").Str())
	if repository == "" {
		f := diag.New(project.RuleInvalid, at, "the update check needs a repository")
		o.Findings = append(o.Findings, f.For(to.name, "").Help("set metadata.repository"))
		return
	}
	script, err := updatecheck.Check{
		Plugin:     o.Name,
		Version:    cmp.Or(o.Patch.Get("version"), meta.Get("version")).Str(),
		Repository: gitAddress(repository),
		Advice:     notifier.UpdateAdvice(o.Name),
		Reply:      notifier.StartReply,
	}.Script()
	if err != nil {
		o.Findings = append(o.Findings, diag.New(project.RuleInvalid, at, "%v", err).For(to.name, "").Help("set version"))
		return
	}
	o.StartScript = updatecheck.ScriptPath
	if o.HookFolder != "" {
		o.StartScript = path.Join(o.HookFolder, path.Base(updatecheck.ScriptPath))
	}
	o.Put(o.StartScript, script, at)
}

// gitAddress turns the ways that manifests name a repository into one that git takes.
func gitAddress(repository string) string {
	if strings.ContainsAny(repository[:1], "./-") || strings.ContainsAny(repository, ":@") {
		return strings.TrimPrefix(repository, "git+")
	}
	return write.GitURL(&plugin.Remote{URL: repository})
}
