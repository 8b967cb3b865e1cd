package driver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/stubmodel"
)

// A listed skill is one line: "- NAME: DESCRIPTION (file: ROOT/PATH)".
type listed struct {
	text string // the name and the description; either may hold a colon
	path string // absolute
}

func listing(r stubmodel.Request) []listed {
	var skills []listed
	roots := map[string]string{}
	for line := range strings.Lines(client.Between(r.Text(), "<skills_instructions>", "\n</skills_instructions>")) {
		line = strings.TrimSuffix(line, "\n")
		if root, dir, ok := strings.Cut(line, "` = `"); ok && strings.HasPrefix(line, "- `") {
			roots[root[len("- `"):]] = strings.TrimSuffix(dir, "`")
		} else if end := strings.LastIndex(line, " (file: "); end >= len("- ") && strings.HasPrefix(line, "- ") {
			path := strings.TrimSuffix(line[end+len(" (file: "):], ")")
			if root, rest, _ := strings.Cut(path, "/"); roots[root] != "" {
				path = filepath.Join(roots[root], rest)
			}
			skills = append(skills, listed{line[len("- "):end], filepath.Clean(path)})
		}
	}
	return skills
}

type skillList struct {
	Data []struct {
		Skills []struct{ Name, Description, Path string }
		Errors []struct{ Path, Message string }
	}
}

func readSkills(ctx context.Context, s *client.Session, seen *client.Observation) error {
	reply, err := askForSkills(ctx, s)
	if err != nil {
		return err
	}
	told := map[string]string{}
	for _, skill := range listing(seen.Offer()) {
		told[skill.path] = skill.text
	}
	for _, folder := range reply.Data {
		for _, e := range folder.Errors {
			seen.Complain("listing", "", e.Path+": "+e.Message)
		}
		for _, skill := range folder.Skills {
			plugin, file := seen.Locate(skill.Path)
			if plugin == "" {
				continue
			}
			_, name, _ := strings.Cut(skill.Name, ":")
			item := client.Item{Kind: client.Skill, Plugin: plugin, Name: name, File: file}
			if strings.HasPrefix(file, ".codex-plugin/migrated-command-skills/") {
				item.Kind, item.File = client.Command, ""
			}
			if text, ok := told[skill.Path]; ok {
				description := strings.TrimPrefix(strings.TrimPrefix(text, skill.Name+":"), " ")
				item.Listed, item.Description = true, withoutBudget(description, skill.Description)
			}
			seen.Items = append(seen.Items, item)
		}
	}
	return nil
}

// withoutBudget restores a description that was cut to fit the listing. Codex
// caps that budget whatever its settings say: 600 skills keep their names, and
// about 20 characters each.
func withoutBudget(told, parsed string) string {
	const longest, ellipsis = 1024, "..."
	if !strings.HasPrefix(parsed, told) {
		return told
	}
	if runes := []rune(parsed); len(runes) > longest {
		return string(runes[:longest-len(ellipsis)]) + ellipsis
	}
	return parsed
}

func askForSkills(ctx context.Context, s *client.Session) (list skillList, err error) {
	err = s.Serve(ctx, []string{appServer}, false, func(conn *jsonrpc2.Conn) error {
		if err := greet(ctx, conn); err != nil {
			return err
		}
		return conn.Call(ctx, "skills/list", struct{}{}, &list)
	})
	if err == nil && len(list.Data) == 0 {
		err = errors.New("it named no folder")
	}
	if err != nil {
		return list, fmt.Errorf("codex app-server listed no skills: %w", err)
	}
	return list, nil
}
