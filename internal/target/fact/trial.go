package fact

// A Trial is a tiny plugin, and what the client must be seen to do with it.
// docs/evidence.md lists the placeholders, the subjects and their outcomes.
type Trial struct {
	// Files are laid over a plugin that has a manifest and one skill.
	Files map[string]string `json:"files"`
	// Links gives each symbolic link its destination.
	Links map[string]string `json:"links"`
	// Alone keeps the files out of the plugin that a client's trials share,
	// because they would affect the other trials.
	Alone bool `json:"alone"`
	// Shell is a harmless command that the model runs.
	Shell string `json:"shell"`
	// Expect gives each subject, such as "skill greet", its outcome, such as "absent".
	Expect map[string]string `json:"expect"`
}

// A Layout says where the plugins that carry a target's trials have their manifests.
type Layout struct {
	// Manifest is the path in each plugin. The default is the target's first manifest.
	Manifest string `json:"manifest"`
	// Marketplace is the path of the file that lists the plugins; "" if the client installs from plain folders.
	Marketplace string `json:"marketplace"`
}
