package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// gitSettings spare git the work that only pays in a repository that is kept. They change no file that is checked out.
const gitSettings = `[core]
	compression = 0
	fsync = none
[pack]
	window = 0
[maintenance]
	auto = false
`

// A Source is a folder to install. It is copied, and never changed.
type Source struct {
	// Dir is a marketplace or a plugin. For a client without marketplaces, it
	// is an extension or a folder of them.
	Dir string
	// Plugins names the ones to install. Default: all that are in Dir. An
	// entry that points to another repository is never installed.
	Plugins []string
	// Literal has each plugin installed by the client's own command, although its driver knows a quicker way.
	Literal bool
	// Edit, if set, may change the copy of Dir before it is committed.
	Edit func(copied *os.Root) error
	// CheckDisarmed, if set, is given the copy once its code is taken out. With an error, nothing is installed.
	CheckDisarmed func(copied string) error
}

// Stage copies a source into a new folder in the box, under the given
// subfolder, and returns that new folder.
func (s *Session) Stage(source Source, subfolder string) (string, error) {
	s.repositories++
	dir := s.stagingDir(s.repositories)
	copied := filepath.Join(dir, subfolder)
	if err := CopyTree(source.Dir, copied); err != nil {
		return "", fmt.Errorf("copy %s: %w", source.Dir, err)
	}
	root, err := os.OpenRoot(copied)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if source.Edit != nil {
		if err := source.Edit(root); err != nil {
			return "", err
		}
	}
	if s.Options.RunCode {
		return dir, nil
	}
	info := s.driver.Info()
	if err := info.Code.Disarm(root); err != nil {
		return "", fmt.Errorf("%s: %w", info.Name, err)
	}
	if source.CheckDisarmed != nil {
		err = source.CheckDisarmed(copied)
	}
	return dir, err
}

func (s *Session) stagingDir(number int) string {
	return filepath.Join(s.Box.Root, fmt.Sprintf("source-%d", number))
}

// Publish commits a staged folder, and returns a URL to clone it from. Clients refuse file: URLs
// and load a local folder in place, which hides packaging faults. So the URL looks remote, and
// the box's git configuration leads it back to the folder.
func (s *Session) Publish(ctx context.Context, dir string) (string, error) {
	if err := s.commit(ctx, dir); err != nil {
		return "", err
	}
	s.repositories++
	url := fmt.Sprintf("https://plugfest.invalid/%d/source.git", s.repositories)
	return url, s.Git(ctx, dir, "config", "--global", "url."+filepath.ToSlash(dir)+".insteadOf", url)
}

// commit makes a repository of a staged folder, less what its own .gitignore files leave out.
func (s *Session) commit(ctx context.Context, dir string) error {
	settings := []string{"-c", "user.name=plugfest", "-c", "user.email=plugfest@plugfest.invalid"}
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"add", "--all"},
		append(settings, "commit", "--quiet", "--allow-empty", "--message=Publish"),
	} {
		if err := s.Git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// Unpublish removes the repositories that were installed from. A client that can
// reach one may install it again as it starts, under its running hooks and servers.
func (s *Session) Unpublish() error {
	var err error
	for number := range s.repositories {
		err = errors.Join(err, os.RemoveAll(s.stagingDir(number+1)))
	}
	return err
}

// Git runs git in the box.
func (s *Session) Git(ctx context.Context, dir string, args ...string) error {
	out, err := s.Box.Run(ctx, sandbox.Command{Path: "git", Args: args, Dir: dir, Timeout: s.Options.Timeout})
	if err == nil && out.ExitCode != 0 {
		return fmt.Errorf("git %s: %s", args[0], Explain(out))
	}
	return err
}

// CopyTree copies what a clone could give to someone else. That leaves out
// .git, pipes and devices, and links that lead out of the tree.
func CopyTree(from, to string) error {
	source, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return fs.WalkDir(source.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch target := filepath.Join(to, filepath.FromSlash(name)); {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git":
		case entry.IsDir():
			return os.MkdirAll(target, 0o750)
		case entry.Type().IsRegular():
			return copyFile(source, name, target)
		case entry.Type() == fs.ModeSymlink && leadsInside(source, name):
			destination, err := source.Readlink(name)
			if err != nil {
				return err
			}
			return os.Symlink(destination, target)
		}
		return nil
	})
}

func leadsInside(root *os.Root, link string) bool {
	_, err := root.Stat(link)
	return err == nil
}

func copyFile(source *os.Root, name, target string) error {
	in, err := source.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
