package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/plugfest/plugfest/internal/syntax"
)

const (
	// Links to folders multiply: twenty folders with two links each hold a million paths.
	maxFolderLinks = 10_000
	// maxLinkHops is where Linux too takes a chain of links for a loop.
	maxLinkHops = 40
)

// The faults of a link.
var (
	ErrLinkLoop     = errors.New("a symbolic link loop")
	ErrLinkDangling = errors.New("a symbolic link to nothing")
	ErrLinkOutside  = errors.New("a symbolic link to a file outside the source")
	errTooManyLinks = fmt.Errorf("more symbolic links to folders than the limit of %d", maxFolderLinks)
)

// followLink returns what a symbolic link says, and the real path that it leads to.
func followLink(link string) (text, path string, err error) {
	text, _ = os.Readlink(link) // only for messages
	if _, err = os.Stat(link); err == nil {
		path, err = filepath.EvalSymlinks(link)
	}
	return text, path, err
}

// isTextLink reports whether git checked a link out as a file that holds its destination, as it does on Windows.
func (r *repository) isTextLink(kind gitKind) bool {
	return kind == trackedLink && r.settings().linksAsText
}

// followTextLink is followLink for such a file, whose destination may lead through more of them.
func (r *repository) followTextLink(link string) (text, path string, err error) {
	path, ahead := filepath.Dir(link), []string{filepath.Base(link)}
	for hops := 0; len(ahead) > 0; {
		path, ahead = filepath.Join(path, ahead[0]), ahead[1:]
		rel, _ := relative(r.dir, path)
		owner, rel := r.owner(rel)
		if !owner.isTextLink(owner.listing().kinds[rel]) {
			continue
		}
		file, err := syntax.ReadFile(path)
		if err != nil {
			return text, "", err
		}
		if hops == 0 {
			text = file.Text
		}
		hops++
		if hops > maxLinkHops {
			return text, "", ErrLinkLoop
		}
		if strings.HasPrefix(file.Text, "/") {
			path = string(filepath.Separator)
		} else {
			path = filepath.Dir(path)
		}
		ahead = append(strings.Split(file.Text, "/"), ahead...)
	}
	_, path, err = followLink(path)
	return text, path, err
}

// A follower is followLink or followTextLink.
type follower func(link string) (text, path string, err error)

// resolve makes n a link, and returns the real path and the type of what it leads to.
func (d *disk) resolve(n *Node, link string, at *place, follow follower) (string, fs.FileMode, error) {
	text, path, err := follow(link)
	n.Link = &Link{Text: text}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", 0, ErrLinkDangling
	case errors.Is(err, fs.ErrPermission):
		return "", 0, withoutPath(err)
	case err != nil:
		return "", 0, ErrLinkLoop
	}
	n.Link.Path, n.Link.Outside = relative(d.root, path)
	if !info.IsDir() {
		// Findings quote files, so a stranger's link must not reach the user's own.
		if n.Link.Outside && !strings.HasSuffix(path, ".md") {
			return "", 0, ErrLinkOutside
		}
		return path, info.Mode(), nil
	}
	for above := at; above != nil; above = above.above {
		if _, outside := relative(path, above.path); !outside {
			return "", 0, ErrLinkLoop
		}
	}
	if !d.admitFolderLink(n) {
		return "", 0, errTooManyLinks
	}
	return path, info.Mode(), nil
}

// admitFolderLink reports whether a link is within the limit. It counts once, however often its folder is listed.
func (d *disk) admitFolderLink(link *Node) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.folderLinks) < maxFolderLinks {
		d.folderLinks[link.Path] = true
	}
	return d.folderLinks[link.Path]
}
