package pi

import (
	"slices"

	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/target/jsmodule"
	"github.com/plugfest/plugfest/internal/target/keys"
)

var tables = keys.Tables{
	Manifest: slices.Concat(jsmodule.ManifestKeys, keys.Table{
		{Name: resourcesKey, Type: keys.Object, Class: keys.Behaviour, Help: "lists the package's modules, skills, commands and themes"},
	}),
	Paths: keys.Table{
		keys.Holder(plugin.Skill, skillsKey),
		keys.Own(keys.Metadata, themesKey+"/*.json", keys.Files, "offers colour themes"),
	},
	Skill:   keys.Table{keys.Name, keys.Description, keys.ManualOnly, keys.License, keys.Compatibility, keys.Extra},
	Command: keys.Table{keys.Description, keys.ArgumentHint},
	Hook:    jsmodule.HookKeys,
	Server: slices.Concat(jsmodule.ServerKeys, keys.Table{
		keys.CallTimeout, keys.SignIn, keys.Description,
		keys.AllowedTools.Spelt("includeTools"),
		keys.DeniedTools.Spelt("excludeTools"),
	}),
}
