package project

// Client pins one real client.
type Client struct {
	Path    string `yaml:"path" doc:"The client's program. A relative path starts at this file's folder."`
	Version string `yaml:"version" doc:"The version that the client must have."`
}

// Validate holds the settings for validate.
type Validate struct {
	Profile       string       `yaml:"profile" enum:"default,publish,skills-strict" doc:"The set of rules and severities to start from."`
	Baseline      string       `yaml:"baseline" doc:"A file of known findings, which are not reported again."`
	Exclude       []Glob       `yaml:"exclude" doc:"Folders, files or globs that validate skips, relative to this file's folder."`
	ListingBudget int          `yaml:"listingBudget" doc:"How many characters of the model's skill listing the skills may take."`
	Rules         Named[Level] `yaml:"rules" doc:"A severity for each rule, by its id."`
	Paths         []PathRules  `yaml:"paths" doc:"Severities for some files only. A later item wins."`
}

// PathRules sets severities for the files that match.
type PathRules struct {
	Match []Glob       `yaml:"match,required" doc:"Globs, relative to this file's folder."`
	Rules Named[Level] `yaml:"rules,required" doc:"A severity for each rule, by its id."`
}

// Level is a rule's severity, or "off".
type Level string

func (Level) choices() []string { return []string{"off", "note", "warning", "error"} }

// Evidence holds the settings for evidence.
type Evidence struct {
	MaxAgeDays int `yaml:"maxAgeDays" doc:"The age at which a fact's evidence counts as stale."`
}
