// Package target defines what plugfest needs of a client: a reader that models
// how it loads a plugin, and a writer for its layout. Each client has a folder
// below this one, and package all lists them.
package target

import (
	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/keys"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
	"github.com/plugfest/plugfest/internal/target/read/reference"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/tree"
)

// A Target is a model of one client, or of one spec.
type Target interface {
	Info() *Info
	// Owns reports whether a folder has a manifest that was written for this target.
	Owns(dir *tree.Node) bool
	// Read returns what the client makes of a plugin, and reports why.
	Read(p *read.Pass, site read.Site) *plugin.Plugin
	// Write turns the source in o into this target's layout.
	Write(o *write.Output)
	// Install says how a user installs what was written.
	Install(r Release) Installation
}

// Info is what can be said of a target without reading anything.
type Info struct {
	Name  string // on the command line
	Title string // in a sentence
	// Evidence is the text of its facts.yaml, which EvidenceOf parses.
	Evidence string
	// Newcomer marks a target that the first release did not have. It joins no project that was built
	// without it, and its findings fail nothing until someone asks for it.
	Newcomer bool
	// IsFormat marks a specification of packages. A folder that is checked for it by name must be one.
	IsFormat bool

	Kinds     []plugin.Kind // the components that the client has
	Manifests []string      // the paths of its own manifests in a plugin
	Skills    *readprompt.SkillDialect
	Keys      *keys.Tables
	Text      *reference.Dialect
	Variables []plugin.Spelling
	// Loose lists the folders of a project from which it loads skills. The first is its own.
	Loose []string
	// LoosePrompts lists a project's further folders of components, where they are not named skills, commands or agents.
	LoosePrompts []string
	// Lockfiles are those from which it installs the packages of a package.json at the top of a plugin. The first is the usual one.
	Lockfiles []string

	// SharedNames says that the skills and agents of all installed plugins go by bare names.
	SharedNames bool
	// SharedCommands says the same of their commands.
	SharedCommands bool
	// NamesakeAgents is the effect when two plugins have an agent of one name. It is empty if one of the two is simply lost.
	NamesakeAgents string

	PluginRoot string // the folder of the built plugins in its output
	// HasClients says that it takes the setting "clients" in plugfest.yaml, which lists the targets that install its output.
	HasClients bool
	Config     Config
	// PluginName returns the nearest name that the client accepts.
	PluginName func(name string) string
}

// A Cataloguer is a target with a marketplace file.
type Cataloguer interface {
	Target
	// MarketplaceFiles returns the paths that the client reads, best first, and
	// those of them that are written for it alone.
	MarketplaceFiles() (reads, own []string)
	ReadMarketplace(p *read.Pass, root, file *tree.Node) *plugin.Marketplace
	WriteMarketplace(c *write.Catalogue)
}

// A Disowner is a target whose manifest is a file that other targets' outputs need too.
type Disowner interface {
	// Disown takes out of another target's output what only this client reads.
	Disown(o *write.Output)
}

// A PackageExtender is a target that loads agents from its own folder in an Agent Plugins package.
type PackageExtender interface {
	WritePackageAgents(o *write.Output)
}

// A Loader is a target whose client finds nothing in a plugin without some files that a build adds.
type Loader interface {
	// LoaderFiles returns those files by their paths, as they are for a plugin that has only skills.
	LoaderFiles() map[string]string
}

// A ProjectReader is a target that loads more than skills from a project's folder.
type ProjectReader interface {
	ReadProject(p *read.Pass, plug *plugin.Plugin)
}

// A Publisher is a target whose vendor keeps a catalogue with demands of its own.
type Publisher interface {
	CheckForCatalogue(p *read.Pass, plug *plugin.Plugin)
}

// A Drivable is a target whose real client can be run against a stub model.
type Drivable interface {
	Driver() client.Driver
}

// A Budgeter is a target whose listing of skills has a limit.
type Budgeter interface {
	Budget(plug *plugin.Plugin) Budget
}

// A Budget is how much of a client's listing a plugin takes.
type Budget struct {
	Used, Limit int
	Unit        string
	Overflow    string // what happens past the limit
}

// NewPass starts a reading by t.
func NewPass(t Target) *read.Pass { return &read.Pass{Target: t.Info().Name} }

// Names returns the targets' names.
func Names(targets []Target) []string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Info().Name
	}
	return names
}
