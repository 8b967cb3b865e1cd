package pluginpack

import (
	"cmp"

	"github.com/plugfest/plugfest/internal/syntax"
)

// stateVersionOnce takes out the versions that only repeat the level above. A pluginpack config computes
// them all from one value, and as copies they would stay behind when that one is raised.
func (c *converter) stateVersionOnce(config, targets *syntax.Value) {
	inherit := func(settings *syntax.Value, above string) string {
		own := settings.Get("version").Str()
		if own != "" && own == above {
			settings.Delete("version")
		}
		return cmp.Or(own, above)
	}
	top := config.Get("version").Str()
	for _, target := range targets.Fields() {
		ofTarget := inherit(target.Value, top)
		for _, p := range target.Value.Get("plugins").Fields() {
			ofPlugin := inherit(p.Value, ofTarget)
			if manifest := p.Value.Get("manifest"); manifest != nil {
				manifest = manifest.Clone() // plugins may share it
				inherit(manifest, ofPlugin)
				p.Value.Delete("manifest").Set("manifest", manifest.OrNil())
			}
		}
	}
	if file := c.root.Child("package.json"); file.IsFile() {
		fields, _ := file.Blob.JSON() // Node has read it, if the config needs it
		if top != "" && fields.Get("version").Str() == top {
			c.note("plugfest.yaml states the version, and does not follow package.json; plugfest bump raises both")
		}
	}
}
