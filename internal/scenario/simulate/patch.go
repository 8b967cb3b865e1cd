package simulate

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
)

const (
	patchBegins = "*** Begin Patch"
	patchEnds   = "*** End Patch"
)

// applyPatch makes the changes of a patch in a project.
func applyPatch(project, patch string, overwrite bool) error {
	sections := client.Records(patch, func(line string) bool {
		return client.HasAnyPrefix(line, "*** Add File: ", "*** Update File: ", "*** Delete File: ", patchEnds)
	})
	if len(sections) < 2 {
		return errors.New("the patch changes no file")
	}
	for _, section := range sections[:len(sections)-1] {
		heading, body, _ := strings.Cut(section+"\n", "\n")
		verb, name, _ := strings.Cut(heading, " File: ")
		path := resolve(project, name)
		var err error
		switch verb {
		case "*** Add":
			_, content := sides(body)
			err = create(path, content, overwrite)
		case "*** Update":
			err = update(project, path, body)
		default:
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func update(project, path, body string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// With a line break on both sides, only whole lines match.
	content := "\n" + string(data)
	if !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	for hunk := range strings.SplitSeq("\n"+body, "\n@@") {
		_, hunk, _ = strings.Cut(hunk, "\n")
		switch old, changed := sides(hunk); {
		case old == "":
			content += changed
		case strings.Contains(content, "\n"+old):
			content = strings.Replace(content, "\n"+old, "\n"+changed, 1)
		default:
			return fmt.Errorf("%s does not have the lines %q", path, old)
		}
	}
	if rest, moves := strings.CutPrefix(body, "*** Move to: "); moves {
		name, _, _ := strings.Cut(rest, "\n")
		return errors.Join(os.Remove(path), create(resolve(project, name), content[1:], true))
	}
	return create(path, content[1:], true)
}

// sides returns the lines that a hunk expects, and those that it leaves.
func sides(hunk string) (old, changed string) {
	var before, after strings.Builder
	for line := range strings.Lines(hunk) {
		mark, rest := line[0], strings.TrimSuffix(line[1:], "\n")+"\n"
		if mark == '-' || mark == ' ' {
			before.WriteString(rest)
		}
		if mark == '+' || mark == ' ' {
			after.WriteString(rest)
		}
	}
	return before.String(), after.String()
}
