package build

import (
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/write"
)

// ReportFile is where plugfest report writes its page by default. A file of that name never ships.
const ReportFile = "plugfest-report.html"

// A Translation is one plugin's way into one target.
type Translation struct {
	Target   string
	Name     string // the same in every target
	Source   *plugin.Plugin
	Outcomes []*write.Outcome
	// Loaded is the output as the target's client reads it. It is nil if the plugin is not built for this target.
	Loaded *plugin.Plugin
}

// Translations returns each plugin's translations, failed ones too. It needs Options.KeepTranslations.
func (r *Result) Translations() [][]Translation {
	var plugins [][]Translation
	for _, row := range r.rows {
		var translations []Translation
		for _, p := range row {
			if p == nil {
				continue
			}
			translation := Translation{Target: p.target, Name: p.source.wantedName(), Source: p.source.Plugin}
			if !p.failed && !p.leftOut {
				translation.Outcomes, translation.Loaded = p.outcomes, p.loaded
			}
			translations = append(translations, translation)
		}
		if translations != nil {
			plugins = append(plugins, translations)
		}
	}
	return plugins
}

// Chosen returns the targets that the build is for.
func (r *Result) Chosen() []target.Target {
	var targets []target.Target
	for _, to := range r.layout.chosen {
		targets = append(targets, to.Target)
	}
	return targets
}

// Name returns the name of the marketplace that is built, or "".
func (r *Result) Name() string {
	if len(r.releases) == 0 {
		return ""
	}
	return r.releases[0].name
}

// forgetReadings frees what only Translations needs, since a large build would otherwise hold every target's parse.
func forgetReadings(row []*pair) {
	for _, p := range row {
		if p != nil {
			p.loaded = nil
		}
	}
}
