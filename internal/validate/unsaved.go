package validate

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/diag"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/project"
	"github.com/plugfest/plugfest/internal/project/known"
	"github.com/plugfest/plugfest/internal/syntax"
	"github.com/plugfest/plugfest/internal/tree"
)

// overlayOf turns unsaved text into blobs that keep the modes of the files they stand in for.
func overlayOf(unsaved map[string]string) (tree.Overlay, error) {
	overlay := tree.Overlay{}
	for path, text := range unsaved {
		if !filepath.IsAbs(path) {
			return nil, fmt.Errorf("the path of the unsaved file %s is not absolute", path)
		}
		disk, err := output.Resolve(path)
		if err != nil {
			return nil, err
		}
		overlay[disk] = tree.Generated(syntax.DisplayPath(path), text, isExecutable(disk), diag.Span{})
	}
	return overlay, nil
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0
}

// findConfig loads the configuration that governs a path, from its unsaved text if there is any.
func findConfig(path string, overlay tree.Overlay) (*project.Config, []*diag.Finding) {
	config, faults := project.Find(path, known.Vocabulary())
	if len(overlay) == 0 {
		return config, faults
	}
	file := config.Path(project.FileName)
	disk, err := output.Resolve(file)
	if err != nil || overlay[disk] == nil {
		return config, faults
	}
	return project.Parse(config.Dir, diag.NewFile(syntax.DisplayPath(file), overlay[disk].Text()), known.Vocabulary())
}
