package probe

import (
	"fmt"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target"
	"github.com/plugfest/plugfest/internal/target/read"
	"github.com/plugfest/plugfest/internal/tree"
)

// checkDisarmed asks the target's own reader whether a copy of sourceDir still holds code.
// So a driver whose list of places falls behind its reader stops the probe, and runs nothing.
func checkDisarmed(t target.Target, sourceDir, copied string, plugins []*plugin.Plugin) error {
	root, err := tree.Open(copied)
	if err != nil {
		return err
	}
	for _, original := range plugins {
		rel, err := filepath.Rel(sourceDir, original.Dir.DiskPath())
		if err != nil {
			return err
		}
		dir := root.Find(filepath.ToSlash(rel))
		if !dir.IsDir() {
			continue // it was not copied, and the install will say so
		}
		left := t.Read(target.NewPass(t), read.Site{Dir: dir})
		if len(left.Modules) > 0 {
			return fmt.Errorf("the module %s of %s could not be taken out, so nothing was installed; --run would run it",
				dir.Rel(left.Modules[0]), original.Name)
		}
		for _, c := range left.Components() {
			if c.Kind.IsCode() && c.Status != plugin.Dropped {
				return fmt.Errorf("the %s %q of %s could not be taken out, so nothing was installed; --run would run it", c.Kind.Noun(),
					c.Name, original.Name)
			}
		}
	}
	return nil
}
