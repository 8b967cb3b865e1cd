// Package sandbox runs other people's programs with an empty environment, a
// throwaway home and, on Linux, a network that has only loopback.
//
// It keeps a client away from the user's settings and from the internet. It is
// no defence against hostile code, which can still read and write the user's files.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// ErrNoIsolation says that this machine cannot give a program a network of its own.
var ErrNoIsolation = errors.New("cannot isolate the network")

// isolatedAddress is where a box's server listens. Each command has a network
// of its own, so the port is always free.
const isolatedAddress = "127.0.0.1:18080"

// Options configure a Box.
type Options struct {
	// NoIsolation leaves commands on the machine's network. The environment
	// and the home are still replaced.
	NoIsolation bool
}

// A Box is a set of throwaway folders in which commands run. Commands may run
// in it at the same time.
type Box struct {
	Root string // holds the others, and whatever else should vanish with the box
	Home string
	Work string // the working folder, empty at first
	Temp string

	isolated bool
}

// New makes a box, which the caller must close.
func New(opts Options) (*Box, error) {
	created, err := os.MkdirTemp("", "plugfest-")
	if err != nil {
		return nil, err
	}
	// Clients report real paths, and on macOS the temporary folder is a link.
	root, err := filepath.EvalSymlinks(created)
	if err == nil {
		root, err = filepath.Abs(root)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(created))
	}
	b := &Box{
		Root: root,
		// The space shows up every path that a plugin forgot to quote.
		Home:     filepath.Join(root, "my home"),
		Work:     filepath.Join(root, "my work"),
		Temp:     filepath.Join(root, "tmp"),
		isolated: !opts.NoIsolation,
	}
	if err := b.Empty(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Empty gives the box a new, empty home, working folder and temporary folder.
func (b *Box) Empty() error {
	for _, dir := range []string{b.Home, b.Work, b.Temp} {
		if err := removeAll(dir); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the box and everything in it.
func (b *Box) Close() error {
	return removeAll(b.Root)
}

func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	// A program may have left folders that their owner cannot write to.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// environment returns all that a command inherits. PATH is the one thing taken
// from the caller, since clients and plugins need node, git and the like.
func (b *Box) environment() []string {
	var path []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			path = append(path, dir)
		}
	}
	env := []string{
		"PATH=" + strings.Join(path, string(filepath.ListSeparator)),
		"HOME=" + b.Home,
		"TMPDIR=" + b.Temp,
		"LANG=C.UTF-8",
		"NO_COLOR=1",
		"GIT_CONFIG_NOSYSTEM=1",
	}
	if runtime.GOOS == "windows" {
		env = append(env, "USERPROFILE="+b.Home, "APPDATA="+b.Home, "LOCALAPPDATA="+b.Home, "TEMP="+b.Temp, "TMP="+b.Temp)
		for _, name := range []string{"SystemRoot", "ComSpec", "PATHEXT"} {
			env = append(env, name+"="+os.Getenv(name))
		}
	}
	return env
}

// A Server is an HTTP server that runs in this process and that a command can
// reach on loopback, isolated or not.
type Server struct {
	URL string // as the command sees it, with no final slash

	http *http.Server
}

// Serve starts a server for the commands that name it. The caller must close it.
func (b *Box) Serve(handler http.Handler) (*Server, error) {
	s := &Server{
		URL:  "http://" + isolatedAddress,
		http: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute},
	}
	if !b.isolated {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, fmt.Errorf("listen on loopback: %w", err)
		}
		s.URL = "http://" + listener.Addr().String()
		s.accept(listener)
	}
	return s, nil
}

func (s *Server) accept(listener net.Listener) {
	go func() { _ = s.http.Serve(listener) }() // it ends when the listener closes
}

// Close stops the server and drops its connections.
func (s *Server) Close() error {
	// A command's listener may be closing at the same moment.
	if err := s.http.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}
