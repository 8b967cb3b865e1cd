package tree

import "sync"

// A Checkout says what git makes of files that are not read through a tree, such
// as built ones. Paths are absolute, with links resolved. It does not see what
// changes after the first question.
type Checkout struct {
	base  string
	repos sync.Map // each *repository, by its folder
}

// NewCheckout returns a Checkout that asks git once for all that lies in base.
func NewCheckout(base string) *Checkout { return &Checkout{base: base} }

// Folder returns git's view of one folder, or nil if it is in no repository.
func (c *Checkout) Folder(dir string) *GitFolder {
	top := workTreeTop(dir)
	if top == "" {
		return nil
	}
	asked := dir
	_, outsideBase := relative(c.base, dir)
	_, otherRepository := relative(top, c.base)
	if !outsideBase && !otherRepository {
		asked = c.base
	}
	repo, _ := c.repos.LoadOrStore(asked, newRepository(asked))
	prefix, _ := relative(asked, dir)
	return &GitFolder{repo.(*repository), prefix}
}

// A GitFolder answers for the files in one folder, by their slash paths. The nil GitFolder is outside git.
type GitFolder struct {
	repo   *repository
	prefix string
}

func (g *GitFolder) kindOf(rel string) gitKind {
	if g == nil {
		return unlisted
	}
	repo, rel := g.repo.owner(join(g.prefix, rel))
	return repo.kindOf(rel)
}

// Lists reports whether git tracks a file, or would add it.
func (g *GitFolder) Lists(rel string) bool { return g.kindOf(rel) != unlisted }

// Converts reports whether a file has CRLF that git stores as LF.
func (g *GitFolder) Converts(rel string) bool {
	return g != nil && g.repo.converted()[join(g.prefix, rel)]
}

// Executable returns the bit that a commit would give a file, from the one that it has on disk.
func (g *GitFolder) Executable(rel string, onDisk bool) bool {
	kind := g.kindOf(rel)
	if kind == unlisted {
		return onDisk
	}
	if kind == untrackedFile {
		return onDisk && !g.repo.settings().ignoresModes
	}
	return g.repo.executable(kind, onDisk)
}
