package project

import "slices"

// A Vocabulary holds the words of the file that the targets define. Package known makes it.
type Vocabulary struct {
	Targets []string
	Formats []string // the values of a target's format
	// PackageClients are the targets that can list another's packages.
	PackageClients []string
	// Content gives the paths that kinds of content have in the targets' plugins.
	Content map[string][]string
}

// words returns the list that a words tag names.
func (v *Vocabulary) words(list string) []string {
	switch list {
	case "targets":
		return v.Targets
	case "formats":
		return v.Formats
	case "packageClients":
		return v.PackageClients
	}
	return nil
}

// sharedKinds are the kinds of content that have a folder of their name, whatever the target.
func sharedKinds() []string {
	return []string{"skills", "agents", "commands", "rules", "hooks", "mcp", "scripts", "assets"}
}

// staticKind stands for a plugin's README, changelog and licence.
const staticKind = "static"

func (v *Vocabulary) contentKinds() []string {
	var own []string
	for kind := range v.Content {
		if !slices.Contains(sharedKinds(), kind) {
			own = append(own, kind)
		}
	}
	slices.Sort(own)
	return slices.Concat(sharedKinds(), own, []string{staticKind})
}
