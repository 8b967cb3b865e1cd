package inplace

import (
	"path"
	"strings"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/write"
	"github.com/plugfest/plugfest/internal/target/write/writeprompt"
)

// Instructions up to this many bytes are copied: a referral would save little, and costs the model a step.
const maxRepeated = 2000

// referral returns a skill that sends the model on to the source's file, in place of one that repeats all of
// a long agent or command. It returns "" unless the translation differs from that file only by what stands
// before the instructions.
func (f *fitting) referral(p *prompt) string {
	if !f.places.OpensFiles || p.outcome.Became != plugin.Skill || p.original == "" || p.source.Text != "" {
		return ""
	}
	instructions := p.source.Instructions()
	if len(instructions) <= maxRepeated || !isSame(f.folder.Dir.Find(p.original), p.source.File.Blob) {
		return ""
	}
	if f.folder.Dir.Find(p.original).LinkBelow(f.folder.Dir) != nil {
		return "" // an install may leave the link out
	}
	translation, note := f.Files[p.outcome.Path].Text(), ""
	head, isIntact := strings.CutSuffix(translation, instructions)
	if !isIntact {
		spelt := strings.ReplaceAll(instructions, writeprompt.AllArguments, writeprompt.SpeltArguments)
		head, isIntact = strings.CutSuffix(translation, spelt)
		note = " In it, " + writeprompt.AllArguments + " stands for " + writeprompt.SpeltArguments + "."
	}
	if !isIntact {
		return ""
	}
	file := write.Up(path.Dir(p.copied)) + "/" + p.original
	return head + "\nYour instructions are in `" + file + "`, from this file's folder. " +
		"Read all of that file now, and follow it." + note + "\n"
}
