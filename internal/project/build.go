package project

import (
	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/syntax"
)

// The layouts.
const (
	LayoutSeparate   = "separate"   // a whole copy for each target
	LayoutRepository = "repository" // the same, with each marketplace file at the project's root too
	LayoutInPlace    = "in-place"   // the source, with what each client needs beside it
)

// Build holds the top-level keys that shape a build. Its zero value builds the
// source as it is found, for every target.
type Build struct {
	Name     string   `yaml:"name" doc:"The marketplace's name. Default: the source's."`
	Version  string   `yaml:"version" doc:"The version to stamp into every manifest. Default: each plugin's own."`
	Metadata Metadata `yaml:"metadata" doc:"Values for the marketplace, and for each plugin whose manifest lacks them."`
	Layout   string   `yaml:"layout" enum:"separate,repository,in-place" doc:"With separate, each target gets a whole copy. With repository, each client's marketplace file is also written at the project's root, so that one git URL serves them all. With in-place, the clients share the source, and only what each needs is written beside it. Default: separate."`
	OutDir   string   `yaml:"outDir" doc:"The folder that holds a folder for each target. Default: dist."`
	Partials Path     `yaml:"partials" doc:"A folder of text that {{> name}} tags include."`
	Selection
	Hooks       Hooks         `yaml:"hooks" doc:"How hooks are translated."`
	UpdateCheck *UpdateCheck  `yaml:"updateCheck" doc:"Adds a start hook that tells users of a newer release."`
	Plugins     Named[Plugin] `yaml:"plugins" doc:"The plugins by name, for every target. Default: those found in the project."`
	Targets     Targets       `yaml:"targets" words:"targets" doc:"The targets to build, and their settings. Default: all."`
	AllTargets  bool          `yaml:"allTargets" doc:"With true, every target is built, also those that targets does not name."`
}

// Metadata describes a marketplace or a plugin.
type Metadata struct {
	DisplayName string   `yaml:"displayName" doc:"The name that people see."`
	Description string   `yaml:"description" doc:"What it does, in a sentence."`
	Author      *Person  `yaml:"author" doc:"Who wrote it."`
	Owner       *Person  `yaml:"owner" doc:"Who keeps the marketplace. Default: the author."`
	Homepage    string   `yaml:"homepage" doc:"A web address."`
	Repository  string   `yaml:"repository" doc:"The git URL that users install from."`
	License     string   `yaml:"license" doc:"An SPDX identifier."`
	Logo        string   `yaml:"logo" doc:"A path in the plugin, or a web address."`
	Keywords    []string `yaml:"keywords" doc:"Words to find it by."`
	Category    string   `yaml:"category" doc:"Its place in a marketplace."`
	Tags        []string `yaml:"tags" doc:"Further labels."`

	// Raw is the same as a manifest would hold it.
	Raw *syntax.Value
}

// Person is an author or an owner.
type Person struct {
	Name  string `yaml:"name,required" doc:"A person or an organisation."`
	Email string `yaml:"email" doc:"An email address."`
	URL   string `yaml:"url" doc:"A web address."`
}

// Selection picks what a plugin ships.
type Selection struct {
	Include []Content `yaml:"include" doc:"Ship only these kinds or paths. The most specific list wins. Default: everything."`
	Exclude []Content `yaml:"exclude" doc:"Leave out these kinds or paths. The lists of all levels add up."`
}

// Target holds one target's settings.
type Target struct {
	OutDir     string        `yaml:"outDir" doc:"This target's output folder. Default: a folder of its name in the top-level outDir."`
	PluginRoot Path          `yaml:"pluginRoot" doc:"The folder, in the output, that holds the plugins."`
	Version    string        `yaml:"version" doc:"The version to stamp for this target."`
	Repository string        `yaml:"repository" doc:"The git URL that this target is published at. Default: metadata.repository."`
	Format     string        `yaml:"format" words:"formats" doc:"The plugin layout, for a target that has several. By default the target chooses the one that loses least."`
	Manifest   *syntax.Value `yaml:"manifest" doc:"Merged into the marketplace file."`
	Entry      *syntax.Value `yaml:"entry" doc:"Merged into every plugin's marketplace entry."`
	Selection
	Clients          Named[PackageClient] `yaml:"clients" words:"packageClients" doc:"For a target that writes packages: the clients that get a marketplace file for the packages."`
	RepositoryFiles  Files                `yaml:"repositoryFiles" doc:"Files to copy to the top of the output."`
	IgnoredDiffPaths []Glob               `yaml:"ignoredDiffPaths" doc:"Files, folders or globs in the output that diff passes over."`
	Hooks            Hooks                `yaml:"hooks" doc:"How hooks are translated for this target."`
	UpdateCheck      *UpdateCheck         `yaml:"updateCheck" doc:"Turns the update check on or off for this target."`
	Plugins          Named[Plugin]        `yaml:"plugins" doc:"Changes to plugins for this target, or plugins that only it has."`

	Raw *syntax.Value
}

// PackageClient is a client that gets a marketplace file for another target's packages.
type PackageClient struct {
	Manifest *syntax.Value `yaml:"manifest" doc:"Merged into this client's marketplace file."`
	Entry    *syntax.Value `yaml:"entry" doc:"Merged into every plugin's entry in it."`
}

// Plugin holds one plugin's settings, for all targets or for one.
type Plugin struct {
	Enabled     *bool    `yaml:"enabled" doc:"With false, the plugin is not built."`
	Source      Files    `yaml:"source" doc:"The plugin's folder, or several to combine. Default: the plugin of this name that is found in the project."`
	Overrides   Files    `yaml:"overrides" doc:"Whole files to lay over the source."`
	Path        Path     `yaml:"path" doc:"The plugin's folder in the output."`
	Version     string   `yaml:"version" doc:"The version to stamp for this plugin."`
	DisplayName string   `yaml:"displayName" doc:"The name that people see."`
	Description string   `yaml:"description" doc:"What the plugin does, in a sentence."`
	Metadata    Metadata `yaml:"metadata" doc:"Values that replace those in the plugin's manifest."`
	Selection
	MCPServers  *syntax.Value      `yaml:"mcpServers" doc:"MCP servers to add to the source's."`
	Manifest    *syntax.Value      `yaml:"manifest" doc:"Merged into the built plugin manifest."`
	Entry       *syntax.Value      `yaml:"entry" doc:"Merged into the plugin's marketplace entry."`
	Clients     Named[ClientEntry] `yaml:"clients" words:"packageClients" doc:"For a target that writes packages: changes to the plugin's entry for each client."`
	UpdateCheck *bool              `yaml:"updateCheck" doc:"With false, this plugin gets no update check."`

	Raw *syntax.Value
}

// ClientEntry adjusts a plugin's entry in one client's marketplace file.
type ClientEntry struct {
	Entry *syntax.Value `yaml:"entry" doc:"Merged into the plugin's entry."`
}

// Hooks holds the settings for hooks.
type Hooks struct {
	Bridge *bool `yaml:"bridge" doc:"With false, a hook's script gets each client's own payload, and must answer in its way. Default: true."`
}

// UpdateCheck is true, false, or an object, which turns it on.
type UpdateCheck struct {
	Off        bool
	Repository string `yaml:"repository" doc:"The git URL whose tags are the releases. Default: the target's repository."`
	At         diag.Span
}

func (u *UpdateCheck) setSwitch(on bool) { u.Off = !on }
