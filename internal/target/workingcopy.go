package target

// An Installer is a target whose client's own commands can put a working copy into the user's home, and take it out.
type Installer interface {
	Target
	Drivable
	PluginCommands() PluginCommands
}

// PluginCommands are a client's commands for plugins. Each is the arguments that follow the program's name.
type PluginCommands struct {
	// List prints what is installed, and Parse reads what it printed.
	List  []string
	Parse func(stdout, stderr []byte) ([]Present, error)

	// Add is followed by NAME@MARKETPLACE, or for a client without Marketplaces, by the plugin's folder.
	Add []string
	// Remove is followed by the ID of a Present plugin. With Marketplaces, that is NAME@MARKETPLACE.
	Remove []string
	// KeepData holds further flags for Remove, with which the plugin's saved data stays.
	KeepData []string
	Refresh  Refresh

	// Settings stand in for List and Remove, for a client that has no such commands.
	Settings PluginSettings

	Marketplaces *MarketplaceCommands
	// Env holds variables, as NAME=value, that the commands need. They run in a folder that has only the built working copy.
	Env []string
	// Note is what the user should know after a first install.
	Note string
}

// PluginSettings are the user's files in which a client lists its plugins.
type PluginSettings interface {
	List() ([]Present, error)
	// Without returns, by their paths, the new text of the files that list the plugin with an ID. All else in them stays as it is.
	Without(id string) (map[string][]byte, error)
}

// MarketplaceCommands are those of a client that installs from marketplaces.
type MarketplaceCommands struct {
	List   []string // prints their names, in any form
	Add    []string // a folder follows
	Remove []string // a name follows
}

// Refresh says how a client comes to see an edit of a plugin that it has from a folder.
type Refresh int

// The ways to refresh.
const (
	ReadsLive    Refresh = iota // it loads the folder itself
	AddAgain                    // it keeps a copy, which Add replaces
	RemoveAndAdd                // it keeps a copy, and refuses to Add over it
)

// A Present plugin is one that a client has.
type Present struct {
	Name, ID string
	// Source is what Add was given, or would have to be given to bring it back.
	Source   string
	Disabled bool
}
