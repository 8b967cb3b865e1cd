package qwen

import (
	"strings"
	"unicode"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/rule"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/target/read/readprompt"
)

const (
	// Past this many characters, the listing keeps only the first line of each description.
	listingLimit = 8000
	// Qwen Code's own skills take this many of them.
	ownListing = 5856
)

// listingLength returns the size of the list of skills, if the plugin is the only one.
func listingLength(plug *plugin.Plugin) int {
	const markup = len("\n<skill>\n<name>\n:\n</name>\n<description>\n (extension)\n</description>\n<location>\nextension\n</location>\n</skill>")
	length := ownListing
	for _, prompt := range plug.Prompts {
		if prompt.Kind == plugin.Skill && prompt.Listed {
			length += markup + len(plug.Name) + escapedLength(prompt.Name) + escapedLength(prompt.Description)
		}
	}
	return length
}

// commandsLength returns the size of the second list, which has the commands.
func commandsLength(plug *plugin.Plugin) int {
	const markup = len("\n<skill>\n<name>\n\n</name>\n<description>\n[] \n</description>\n</skill>")
	length := 0
	for _, prompt := range plug.Prompts {
		if prompt.Kind == plugin.Command && prompt.Listed {
			length += markup + len(plug.Name) + escapedLength(prompt.Name) + escapedLength(prompt.Description)
		}
	}
	return length
}

func escapedLength(text string) int {
	length := read.UTF16Length(text)
	for i := range len(text) {
		switch text[i] {
		case '<', '>':
			length += len("&lt;") - 1
		case '&':
			length += len("&amp;") - 1
		case '"', '\'':
			length += len("&quot;") - 1
		}
	}
	return length
}

// fitListing cuts the descriptions of a list that is too long, as Qwen Code does.
func fitListing(p *read.Pass, plug *plugin.Plugin) {
	cutsSkills, cutsCommands := listingLength(plug) > listingLimit, commandsLength(plug) > listingLimit
	for _, prompt := range plug.Prompts {
		isCut := prompt.Kind == plugin.Skill && cutsSkills || prompt.Kind == plugin.Command && cutsCommands
		if !isCut || !prompt.Listed {
			continue
		}
		whole := prompt.Description
		first, _, _ := strings.Cut(readprompt.JSString(prompt.Fields.Get("description")), "\n")
		prompt.Description = strings.TrimRightFunc(first, unicode.IsSpace)
		if prompt.Kind == plugin.Skill { // a command's starts with its extension's name
			prompt.Description = strings.TrimSpace(first)
		}
		if strings.TrimSpace(whole) != strings.TrimSpace(first) {
			f := p.Report(rule.ListingBudget, prompt.FieldAt("description"), "the listing is over %d characters long", listingLimit).
				Help("say all of it in one line of description, as plugfest build does")
			read.Degrade(&prompt.Component, f, "the model gets only the description's first line, and no when_to_use")
		}
	}
}
