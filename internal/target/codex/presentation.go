package codex

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/locate"
)

// What OpenAI's docs allow of interface.defaultPrompt.
const (
	maxDefaultPrompts      = 3
	maxDefaultPromptLength = 128
)

// checkInterface checks how a plugin presents itself. None of it stops the plugin from loading.
func checkInterface(p *read.Pass, plug *plugin.Plugin) {
	shown := cmp.Or(plug.Manifest.Get("extensions").Get(namespace).Get("interface"), plug.Manifest.Get("interface"))
	for i, prompt := range shown.Get("defaultPrompt").List() {
		if i == maxDefaultPrompts || i < maxDefaultPrompts && utf8.RuneCountInString(prompt.Text) > maxDefaultPromptLength {
			p.Report(rule.FieldValue, prompt.Span,
				"defaultPrompt may hold %d prompts of at most %d characters", maxDefaultPrompts, maxDefaultPromptLength).
				As(diag.Warning).So("by its docs, this one is not shown")
		}
	}
	for _, image := range slices.Concat(shown.Get("logo").List(), shown.Get("composerIcon").List(), shown.Get("screenshots").List()) {
		if image.Kind != syntax.String || read.IsURL(image.Text) {
			continue
		}
		if _, f := locate.Path(p, plug.Dir, image); f != nil {
			f.As(diag.Warning).So("the image is not shown")
		}
	}
}
