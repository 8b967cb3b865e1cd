package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/plugfest/plugfest/internal/client/sandbox"
)

// An InstallServer is a mode in which one run of a client takes any number of installs, as JSON-RPC on its standard streams.
type InstallServer struct {
	Args []string
	// Headers says that a Content-Length comes before each message. Without it, a message is a line.
	Headers bool
	// Greet, if set, makes the calls that must come first.
	Greet func(ctx context.Context, conn *jsonrpc2.Conn) error
	// Add adds a marketplace, and returns the way to install its plugins.
	Add func(ctx context.Context, conn *jsonrpc2.Conn, market Marketplace) (InstallPlugin, error)
}

// InstallPlugin installs one plugin, and says where the client put it.
type InstallPlugin func(name string) (dir string, err error)

// InstallThrough installs what a client's server will take, and returns what is left of each marketplace.
// The caller gives that to the client's commands. So a refusal comes in the words that a user
// would read, and a client whose server is missing or has changed is only slower.
func (s *Session) InstallThrough(ctx context.Context, server InstallServer, markets []Marketplace) []Marketplace {
	left := slices.Clone(markets)
	_ = s.Serve(ctx, server.Args, server.Headers, func(conn *jsonrpc2.Conn) error {
		if server.Greet != nil {
			if err := server.Greet(ctx, conn); err != nil {
				return err
			}
		}
		for i, market := range markets {
			if install, err := server.Add(ctx, conn, market); err == nil {
				left[i].Added = true
				left[i].Plugins = s.installEach(install, market.Plugins)
			}
		}
		return nil
	})
	return left
}

func (s *Session) installEach(install InstallPlugin, names []string) (failed []string) {
	for _, name := range names {
		if dir, err := install(name); err == nil {
			s.Installed(name, dir)
		} else {
			failed = append(failed, name)
		}
	}
	return failed
}

// Serve runs the client as a JSON-RPC server for as long as talk takes. Headers is as in InstallServer.
func (s *Session) Serve(ctx context.Context, args []string, headers bool, talk func(*jsonrpc2.Conn) error) error {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	replies, stdout := io.Pipe()
	ended := make(chan error, 1)
	var out sandbox.Result
	go func() {
		var err error
		out, err = s.ExecCommand(ctx, sandbox.Command{Args: args, Stdin: stdin, Watch: neverFails{stdout}})
		ended <- errors.Join(err, stdin.Close(), stdout.Close()) // closing fails the calls that still wait
	}()

	pipes := streams{replies, requests}
	stream := jsonrpc2.NewPlainObjectStream(pipes)
	if headers {
		stream = jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{})
	}
	conn := jsonrpc2.NewConn(ctx, stream, ignoreCalls{}, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	failure := talk(conn)
	_ = conn.Close() // a server ends with its input
	if err := <-ended; err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("%w: %s", failure, Explain(out))
}

// streams is our end of a server's standard input and output.
type streams struct {
	io.ReadCloser
	input io.WriteCloser
}

func (s streams) Write(p []byte) (int, error) { return s.input.Write(p) }

func (s streams) Close() error { return errors.Join(s.ReadCloser.Close(), s.input.Close()) }

// neverFails lets a server go on printing after we have stopped listening.
type neverFails struct{ io.Writer }

func (w neverFails) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}

// ignoreCalls drops a server's notifications.
type ignoreCalls struct{}

func (ignoreCalls) Handle(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) {}
