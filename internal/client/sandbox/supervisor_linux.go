package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The supervisor's command line is: supervisorName, a mode, the command.
const (
	supervisorName = "plugfest-sandbox"
	modeIsolated   = "isolated"
	modeShared     = "shared"
	controlFD      = 3
)

// The first byte of the supervisor's report. A failure's text follows it.
const (
	reportStarted byte = iota
	reportNoIsolation
	reportFailed
)

// Any program that links this package, a test binary too, can be its own
// supervisor. A call from main could be forgotten, and the forgetful program
// would then start itself without end.
func init() { //nolint:gochecknoinits // one comparison, for the reason above
	if len(os.Args) > 2 && os.Args[0] == supervisorName {
		syscall.Exit(supervise(os.Args[1] == modeIsolated, os.Args[2:]))
	}
}

// supervise runs a command and returns its exit code once the last of its
// descendants is gone. During init it stays on one thread, which matters:
// capabilities belong to a thread.
func supervise(isolated bool, argv []string) int {
	unix.CloseOnExec(controlFD)
	var rights []byte
	if isolated {
		listener, err := isolate()
		if err != nil {
			return fail(reportNoIsolation, err)
		}
		rights = unix.UnixRights(listener)
	}
	// Orphans come to us, so a daemon cannot slip out of the tree.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fail(reportFailed, fmt.Errorf("adopt orphans: %w", err))
	}
	command, err := os.StartProcess(argv[0], argv, &os.ProcAttr{
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr},
		Sys:   &syscall.SysProcAttr{Setpgid: true}, // so that "kill 0" spares us
	})
	if err != nil {
		return fail(reportFailed, err)
	}
	_ = unix.Sendmsg(controlFD, []byte{reportStarted}, rights, nil, unix.MSG_NOSIGNAL)
	go func() {
		_, _ = os.NewFile(controlFD, "control").Read(make([]byte, 1))
		_ = command.Kill()
	}()

	code := waitFor(command.Pid)
	if !isolated { // the kernel empties a PID namespace when its first process ends
		killDescendants()
	}
	return code
}

func fail(report byte, err error) int {
	_, _ = unix.Write(controlFD, append([]byte{report}, err.Error()...))
	return 1
}

// isolate readies the new namespaces and returns a socket that listens in them.
func isolate() (listener int, err error) {
	listener, err = unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, fmt.Errorf("open a socket: %w", err)
	}
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return 0, err
	}
	loopback.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	if err := unix.IoctlIfreq(listener, unix.SIOCSIFFLAGS, loopback); err != nil {
		return 0, fmt.Errorf("bring loopback up: %w", err)
	}
	address := netip.MustParseAddrPort(isolatedAddress)
	if err := errors.Join(
		unix.Bind(listener, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}),
		unix.Listen(listener, unix.SOMAXCONN),
	); err != nil {
		return 0, fmt.Errorf("listen on loopback: %w", err)
	}
	// A /proc that agrees with the new process ids. Containers that mask parts
	// of theirs refuse this, and the old one serves well enough.
	_ = unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("drop capabilities: %w", err)
	}
	return listener, nil
}

// waitFor reaps children until pid ends, and returns its code as a shell would.
func waitFor(pid int) int {
	for {
		var status unix.WaitStatus
		switch reaped, err := unix.Wait4(-1, &status, 0, nil); {
		case errors.Is(err, unix.ECHILD):
			return 1
		case reaped != pid:
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

// killDescendants kills our children until none is left: as each dies, its own
// become ours. A child's id cannot be reused before we reap it.
func killDescendants() {
	for {
		reaped, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		if reaped == 0 {
			for _, pid := range children() {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
			time.Sleep(time.Millisecond)
		}
	}
}

func children() []int {
	var pids []int
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is "pid (name) state parent ...", and a name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
