package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// runTree runs cmd under a supervisor, which is this same program started
// again. The two share a socket: the supervisor reports on it once, and ends
// the whole tree when it closes, as it does even if this process is killed.
func runTree(cmd *exec.Cmd, isolated bool, server *Server) error {
	control, theirs, err := socketPair()
	if err != nil {
		return err
	}
	defer control.Close()

	mode := modeShared
	// A session of its own keeps the tree off the terminal, and its Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if isolated {
		mode = modeIsolated
		enterNamespaces(cmd.SysProcAttr)
	}
	cmd.Args = append([]string{supervisorName, mode}, cmd.Args...)
	cmd.Path = "/proc/self/exe"
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.Cancel = control.Close

	err = cmd.Start()
	_ = theirs.Close()
	if isolated && refusesNamespaces(err) {
		return noIsolation(errors.Unwrap(err))
	}
	if err != nil {
		return err
	}

	listener, err := readReport(control)
	if err != nil {
		_ = control.Close()
		_ = cmd.Wait()
		return err
	}
	if listener != nil {
		defer listener.Close()
		if server != nil {
			server.accept(listener)
		}
	}
	return cmd.Wait()
}

// enterNamespaces keeps the user's ids, so files have their usual owner. The
// two capabilities hold only inside, and only until the command starts.
func enterNamespaces(attr *syscall.SysProcAttr) {
	attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWNS
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_ADMIN}
}

func refusesNamespaces(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch errno {
	case unix.EPERM, unix.EACCES, unix.ENOSPC, unix.EUSERS, unix.EINVAL, unix.ENOSYS:
		return true
	}
	return false
}

func noIsolation(cause error) error {
	return fmt.Errorf("%w: this system refuses user namespaces (%w); see the sysctls "+
		"user.max_user_namespaces and kernel.apparmor_restrict_unprivileged_userns, or the container's seccomp profile",
		ErrNoIsolation, cause)
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("socketpair: %w", err)
	}
	file, theirs := os.NewFile(uintptr(fds[0]), "control"), os.NewFile(uintptr(fds[1]), "control")
	defer file.Close()
	conn, err := net.FileConn(file)
	ours, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return ours, theirs, nil
}

// readReport waits until the command has started. In a network of its own, it
// returns a listener that belongs to that network.
func readReport(control *net.UnixConn) (net.Listener, error) {
	report, rights := make([]byte, 4096), make([]byte, unix.CmsgSpace(4))
	n, rightsLen, _, _, err := control.ReadMsgUnix(report, rights)
	if err != nil || n == 0 {
		return nil, errors.Join(errors.New("the sandbox ended before its command started"), err)
	}
	switch detail := string(report[1:n]); report[0] {
	case reportNoIsolation:
		return nil, noIsolation(errors.New(detail))
	case reportFailed:
		return nil, errors.New(detail)
	}
	messages, err := unix.ParseSocketControlMessage(rights[:rightsLen])
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fds[0]), "listener")
	defer file.Close()
	return net.FileListener(file)
}
