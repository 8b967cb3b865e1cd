package simulate

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/plugfest/plugfest/internal/client"
	"github.com/plugfest/plugfest/internal/client/sandbox"
	"github.com/plugfest/plugfest/internal/plugin"
	"github.com/plugfest/plugfest/internal/scenario"
	"github.com/plugfest/plugfest/internal/syntax"
)

// A server is one of the plugin's MCP servers, running until the turn ends.
type server struct {
	input  io.Writer
	output *bufio.Reader
	stop   func()
	lastID int

	tools []string
	err   error // why it did not start
}

// serverCall starts the step's server if it is not running yet.
func (t *turn) serverCall(ctx context.Context, component *plugin.Component, step *scenario.MCP) (c *call, withheld string, err error) {
	servers := t.subject.Plugin.Servers
	config := servers[slices.IndexFunc(servers, func(s *plugin.Server) bool { return &s.Component == component })]
	switch {
	case config.Transport != plugin.Stdio:
		return nil, "", scenario.Unplayable("a simulation does not call a remote server")
	case t.tools().MCP == nil:
		return nil, "", scenario.Unplayable("it is not known what the client's hooks get for a server's tool")
	}
	if t.servers[config.Name] == nil {
		started, err := start(ctx, t.box, t.serverCommand(config))
		if err != nil {
			return nil, "", err
		}
		t.servers[config.Name] = started
		started.err = started.greet()
	}
	s := t.servers[config.Name]
	c = &call{tool: plugin.MCPTool(config.Name, step.Tool), arguments: cmp.Or(step.Args, syntax.NewObject()), server: s}
	if errors.Is(s.err, sandbox.ErrNoIsolation) {
		return nil, "", s.err
	}
	return c, s.withholds(c.tool, config.Tools), nil
}

// withholds says why the model is not offered one of the server's tools, or returns "".
func (s *server) withholds(tool plugin.Tool, policy plugin.ToolPolicy) string {
	switch {
	case s.err != nil:
		return "the server did not start: " + s.err.Error()
	case !slices.Contains(s.tools, string(tool.Name)):
		return "the server's tools are " + strings.Join(s.tools, ", ")
	case !policy.Permits(tool):
		return "the server's settings leave it out"
	}
	return ""
}

func (t *turn) serverCommand(config *plugin.Server) sandbox.Command {
	command := sandbox.Command{Path: t.expand(config.Command.Str()), Dir: t.root}
	if config.InProject {
		command.Dir = t.box.Work
	}
	if config.Cwd != nil {
		command.Dir = resolve(t.root, t.expand(config.Cwd.Str()))
	}
	if strings.Contains(command.Path, "/") {
		command.Path = resolve(t.root, command.Path)
	}
	for _, arg := range config.Args {
		command.Args = append(command.Args, t.expand(arg.Scalar()))
	}
	for _, m := range config.Env.Fields() {
		command.Env = append(command.Env, m.Key+"="+t.expand(m.Value.Scalar()))
	}
	return command
}

func start(ctx context.Context, box *sandbox.Box, command sandbox.Command) (*server, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, stdout := io.Pipe()
	command.Stdin, command.Watch = stdin, stdout
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		out, err := box.Run(ctx, command)
		_ = stdin.Close()
		_ = stdout.CloseWithError(cmp.Or(err, errors.New(client.Explain(out))))
	}()
	stop := func() {
		cancel()
		_, _ = input.Close(), output.Close()
		<-done
	}
	return &server{input: input, output: bufio.NewReader(output), stop: stop}, nil
}

// A reply holds the fields of the three results that a simulation asks for.
type reply struct {
	ID     int
	Method string
	Error  *struct{ Message string }
	Result struct {
		Tools      []struct{ Name string }
		NextCursor string
		Content    []struct{ Text string }
		IsError    bool
	}
}

// request returns the reply, and passes over whatever else the server prints.
func (s *server) request(method, params string) (reply, error) {
	s.lastID++
	// If the server has gone, reading says why.
	_, _ = fmt.Fprintf(s.input, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.lastID, method, params)
	for {
		line, err := s.output.ReadBytes('\n')
		if err != nil {
			return reply{}, err
		}
		var got reply
		if json.Unmarshal(line, &got) != nil || got.ID != s.lastID || got.Method != "" {
			continue
		}
		if got.Error != nil {
			return got, errors.New(got.Error.Message)
		}
		return got, nil
	}
}

func (s *server) greet() error {
	const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"plugfest","version":"1"}}`
	if _, err := s.request("initialize", hello); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(s.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for page := "{}"; ; {
		listed, err := s.request("tools/list", page)
		for _, tool := range listed.Result.Tools {
			s.tools = append(s.tools, tool.Name)
		}
		if err != nil || listed.Result.NextCursor == "" {
			return err
		}
		page = `{"cursor":` + syntax.QuoteJSON(listed.Result.NextCursor) + "}"
	}
}

func (s *server) call(tool string, arguments *syntax.Value) result {
	got, err := s.request("tools/call", oneLine(syntax.NewObject().SetString("name", tool).Set("arguments", arguments)))
	var texts []string
	for _, block := range got.Result.Content {
		texts = append(texts, block.Text)
	}
	if got.Result.IsError {
		return failed(strings.Join(texts, "\n"))
	}
	return resultOf(strings.Join(texts, "\n"), err)
}
