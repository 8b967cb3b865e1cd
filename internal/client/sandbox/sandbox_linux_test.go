package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/plugfest/plugfest/internal/dev/testenv"
)

// TestMain lets the test binary play the program in the box.
func TestMain(m *testing.M) {
	switch os.Getenv("SANDBOX_TEST_ROLE") {
	case "fetch":
		interfaces, _ := net.Interfaces()
		for _, i := range interfaces {
			if i.Flags&net.FlagUp != 0 {
				fmt.Fprint(os.Stdout, i.Name, " ")
			}
		}
		if response, err := http.Get(os.Args[1]); err == nil {
			_, _ = io.Copy(os.Stdout, response.Body)
			response.Body.Close()
		}
	case "nest":
		box, _ := New(Options{})
		defer box.Close()
		_, err := box.Run(context.Background(), Command{Path: "true"})
		fmt.Fprint(os.Stdout, errors.Is(err, ErrNoIsolation), " ", err)
	default:
		m.Run()
	}
}

func newBox(t *testing.T, opts Options) *Box {
	t.Helper()
	box, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(box.Root); err == nil {
			t.Errorf("%s is still there", box.Root)
		}
	})
	if _, err := box.Run(t.Context(), Command{Path: "true"}); errors.Is(err, ErrNoIsolation) {
		testenv.Missing(t, "%v", err)
	}
	return box
}

func inBothModes(t *testing.T, test func(*testing.T, *Box)) {
	t.Run("isolated", func(t *testing.T) { test(t, newBox(t, Options{})) })
	t.Run("shared", func(t *testing.T) { test(t, newBox(t, Options{NoIsolation: true})) })
}

func shell(script string) Command {
	return Command{Path: "sh", Args: []string{"-c", script}}
}

func TestStreamsAndExitCode(t *testing.T) {
	inBothModes(t, func(t *testing.T, box *Box) {
		var watched strings.Builder
		c := shell(`cat; echo oops >&2; mkdir -p a/b; chmod 0 a; exit 7`)
		c.Stdin, c.Watch = strings.NewReader("in"), &watched
		got, err := box.Run(t.Context(), c)
		if err != nil || string(got.Stdout) != "in" || watched.String() != "in" || string(got.Stderr) != "oops\n" || got.ExitCode != 7 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestEnvironmentIsReplaced(t *testing.T) {
	t.Setenv("CALLER_SECRET", "x")
	inBothModes(t, func(t *testing.T, box *Box) {
		c := shell(`echo "$CALLER_SECRET|$GIVEN|$HOME|$PWD"`)
		c.Env = []string{"GIVEN=y"}
		got, err := box.Run(t.Context(), c)
		if want := "|y|" + box.Home + "|" + box.Work + "\n"; err != nil || string(got.Stdout) != want {
			t.Errorf("got %q, %v; want %q", got.Stdout, err, want)
		}
	})
}

func TestServerIsReachable(t *testing.T) {
	inBothModes(t, func(t *testing.T, box *Box) {
		server, err := box.Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }))
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		for range 2 {
			got, err := box.Run(t.Context(), Command{Path: os.Args[0], Args: []string{server.URL}, Env: []string{"SANDBOX_TEST_ROLE=fetch"}, Server: server})
			if err != nil || !strings.HasSuffix(string(got.Stdout), " hello") {
				t.Fatalf("got %q, %v", got.Stdout, err)
			}
			if box.isolated && string(got.Stdout) != "lo hello" {
				t.Errorf("want only loopback, got %q", got.Stdout)
			}
		}
	})
}

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	const daemon = `exec 9>lock; flock 9; (setsid sleep 60 &); echo started;`
	flock := testenv.Tool(t, "flock")
	inBothModes(t, func(t *testing.T, box *Box) {
		check := func(ending string, got Result, err, want error) {
			t.Helper()
			if !errors.Is(err, want) || string(got.Stdout) != "started\n" {
				t.Errorf("%s: got %q, %v; want %v", ending, got.Stdout, err, want)
			}
			if exec.Command(flock, "-n", filepath.Join(box.Work, "lock"), "true").Run() != nil {
				t.Fatalf("%s: the daemon still holds its lock", ending)
			}
		}
		got, err := box.Run(t.Context(), shell(daemon))
		check("exit", got, err, nil)

		c := shell(daemon + "sleep 60")
		ctx, cancel := context.WithCancel(t.Context())
		c.Watch = onWrite(cancel)
		got, err = box.Run(ctx, c)
		check("cancellation", got, err, context.Canceled)

		_, err = box.Run(t.Context(), Command{Path: "sleep", Args: []string{"60"}, Timeout: 50 * time.Millisecond})
		if !errors.Is(err, ErrTimeout) {
			t.Errorf("got %v, want a timeout", err)
		}
	})
}

type onWrite func()

func (f onWrite) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestProgramThatCannotStart(t *testing.T) {
	inBothModes(t, func(t *testing.T, box *Box) {
		path := filepath.Join(box.Root, "broken")
		_ = os.WriteFile(path, []byte("#!/no/such/interpreter\n"), 0o755)
		_, err := box.Run(t.Context(), Command{Path: path})
		if err == nil || errors.Is(err, ErrNoIsolation) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v", err)
		}
	})
}

// The limit that is lowered belongs to the box's own user namespace.
func TestRefusalWithoutNamespaces(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root keeps the capability to set a limit in the box")
	}
	self, _ := os.Executable()
	c := shell(`echo 0 >/proc/sys/user/max_user_namespaces || exit 9; exec "$0"`)
	c.Args, c.Env = append(c.Args, self), []string{"SANDBOX_TEST_ROLE=nest"}
	got, err := newBox(t, Options{}).Run(t.Context(), c)
	if got.ExitCode == 9 {
		t.Skip("/proc/sys is read-only")
	}
	if err != nil || !strings.HasPrefix(string(got.Stdout), "true cannot isolate the network") {
		t.Errorf("got %q %q, %v", got.Stdout, got.Stderr, err)
	}
}

func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests already run as one")
	}
	box := newBox(t, Options{})
	binary, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	copied := filepath.Join(box.Root, "sandbox.test")
	if err := errors.Join(os.Chmod(box.Root, 0o755), os.WriteFile(copied, binary, 0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(copied)
	cmd.Dir, cmd.Env = box.Root, []string{"PATH=/usr/bin:/bin", "PLUGFEST_TEST_REQUIRE_ALL=" + os.Getenv("PLUGFEST_TEST_REQUIRE_ALL")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
