package rule

import "github.com/plugfest/plugfest/internal/diag"

// Files that cannot be read, or that lie where a client does not look.
var (
	NothingToCheck       = &diag.Rule{ID: "nothing-to-check", Severity: diag.Error, Summary: "The path holds no plugin, marketplace or skill"}
	UnreadableFile       = &diag.Rule{ID: "unreadable-file", Severity: diag.Error, Summary: "A file cannot be read, or is past a limit"}
	ByteOrderMark        = &diag.Rule{ID: "byte-order-mark", Severity: diag.Error, Summary: "A file starts with a byte order mark"}
	FileEncoding         = &diag.Rule{ID: "file-encoding", Severity: diag.Error, Summary: "A file is not UTF-8"}
	InvalidJSON          = &diag.Rule{ID: "invalid-json", Severity: diag.Error, Summary: "A JSON file does not parse"}
	InvalidTOML          = &diag.Rule{ID: "invalid-toml", Severity: diag.Error, Summary: "A TOML file does not parse"}
	WrongCase            = &diag.Rule{ID: "wrong-case", Severity: diag.Error, Summary: "A file or folder has the right name in the wrong letter case"}
	SkillMisplaced       = &diag.Rule{ID: "skill-misplaced", Severity: diag.Error, Summary: "A skill lies where the client does not look for skills"}
	FileNotRead          = &diag.Rule{ID: "file-not-read", Severity: diag.Warning, Summary: "A component's file lies where the client does not read it"}
	Shadowed             = &diag.Rule{ID: "shadowed", Severity: diag.Warning, Summary: "One file, folder or component hides another"}
	ComponentUnsupported = &diag.Rule{ID: "component-unsupported", Severity: diag.Warning, Summary: "The client has no components of this kind"}
	SymlinkNotInstalled  = &diag.Rule{ID: "symlink-not-installed", Severity: diag.Error, Summary: "A symbolic link does not survive an install"}
	PathInvalid          = &diag.Rule{ID: "path-invalid", Severity: diag.Error, Summary: "A path in a manifest has a form that the client refuses"}
	PathMissing          = &diag.Rule{ID: "path-missing", Severity: diag.Error, Summary: "A path in a manifest leads to nothing"}
	PathOutsidePlugin    = &diag.Rule{ID: "path-outside-plugin", Severity: diag.Error, Summary: "A path leads out of the plugin"}
	IgnoredByGit         = &diag.Rule{ID: "ignored-by-git", Severity: diag.Error, Summary: "A file that the plugin needs is ignored by git"}
	OfficialValidator    = &diag.Rule{ID: "official-validator", Severity: diag.Error, Summary: "A vendor's own validator objects"}
	ModuleUnread         = &diag.Rule{ID: "module-unread", Severity: diag.Note, Summary: "What a hand-written module registers is unknown"}
	DeadLink             = &diag.Rule{ID: "dead-link", Severity: diag.Warning, Summary: "A link or a path in a text leads to no file"}
)

func files() []*diag.Rule {
	return []*diag.Rule{
		NothingToCheck, UnreadableFile, ByteOrderMark, FileEncoding, InvalidJSON, InvalidTOML,
		WrongCase, SkillMisplaced, FileNotRead, Shadowed, ComponentUnsupported, SymlinkNotInstalled,
		PathInvalid, PathMissing, PathOutsidePlugin, IgnoredByGit, DeadLink, OfficialValidator, ModuleUnread,
	}
}
