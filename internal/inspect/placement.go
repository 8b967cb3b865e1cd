package inspect

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/plugfest/plugfest/internal/discover"
	"github.com/plugfest/plugfest/internal/output"
	"github.com/plugfest/plugfest/internal/target"
)

// A Placement is how a plugin's folder stands to one target. It decides which table, if any, shows the plugin.
type Placement struct {
	// Output is the folder of built output that the plugin is in, or "" for a source.
	Output string
	// Own says that the output was built for this very target.
	Own bool
	// Meant says that the plugin has a manifest or a marketplace entry for this target.
	Meant bool
	// NeedsBuild marks a source that was written for other clients, and that this one cannot load.
	NeedsBuild bool
}

// PlacementOf returns what can be told of a placement without reading the plugin.
func PlacementOf(unit *discover.Unit, t target.Target) Placement {
	placement := Placement{Output: outputOf(unit), Meant: slices.Contains(unit.Targets, t)}
	if placement.Output != "" && placement.Meant {
		_, err := os.Stat(filepath.Join(placement.Output, output.RecordDir, t.Info().Name+".json"))
		placement.Own = err == nil
	}
	return placement
}

// Foreign reports whether the plugin was built for another target.
func (p Placement) Foreign() bool { return p.Output != "" && !p.Meant }

func outputOf(unit *discover.Unit) string {
	const deepest = 2 // a built plugin is at most in plugins/NAME
	dir := unit.Dir.DiskPath()
	for range deepest + 1 {
		if _, err := os.Stat(filepath.Join(dir, output.RecordDir)); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Place tells a row of the prediction's plugin where it lies.
func (p Prediction) Place(row *Component) {
	row.Placement, row.Event = p.placement, p.events[row.Name]
}
