package target

// Config is what a target adds to plugfest.yaml and to init. The zero value suits most targets.
type Config struct {
	// Formats lists the values of its format setting; nil if it has only one layout.
	Formats []string
	// ListsPackages says that its marketplace can list another target's packages, as one of that target's clients.
	ListsPackages bool
	// Content gives the places that kinds of content have in its plugins, for include and exclude.
	// The folders that all targets share, such as skills and hooks, are not listed.
	Content []ContentPath

	// Starter holds the lines of YAML that init writes under its name.
	Starter []string
	// ReservedWords are those that init keeps from the start of a plugin's name.
	ReservedWords []string
}

// A ContentPath is a file or folder that holds content of a kind, such as "mcp".
type ContentPath struct{ Kind, Path string }
