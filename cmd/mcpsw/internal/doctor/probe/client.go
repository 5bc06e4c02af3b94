package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

// revision is a version of MCP.
type revision string

const (
	// withInitialize is the last revision that opens with initialize. It is tried first, as most clients
	// do, and because some older servers end at any other opening.
	withInitialize revision = wire.LastWithSessions
	// stateless has no session: each call says who makes it.
	stateless revision = wire.FirstStateless
)

// olderRevisions are those that a server may answer initialize with, besides the one that was asked for.
var olderRevisions = []revision{"2025-06-18", "2025-03-26", "2024-11-05"}

// client is as much of an MCP client as a handshake and a list of tools take. It makes one call at a time.
type client struct {
	toServer io.Writer
	replies  chan wire.Message
	lastID   int
	// info and capabilities describe this client. Meta carries them in each call of the stateless revision.
	info, capabilities, meta wire.Object
}

// newClient reads from the server until ctx or the stream ends.
func newClient(ctx context.Context, fromServer io.Reader, toServer io.Writer, version string) *client {
	c := &client{
		toServer: toServer,
		replies:  make(chan wire.Message, 1),
		info:     wire.Object{"name": wire.Encode("mcpsw"), "version": wire.Encode(version)},
		// Most clients have roots, and some servers ask for them as they start.
		capabilities: wire.Object{"roots": wire.Encode(wire.Object{})},
	}
	go c.listen(ctx, fromServer)
	return c
}

func (c *client) listen(ctx context.Context, fromServer io.Reader) {
	defer close(c.replies)
	lines := wire.NewScanner(fromServer)
	for lines.Scan() {
		frame, _ := wire.Parse(lines.Line()) // The relay passes on nothing but JSON-RPC.
		for _, m := range frame.Messages {
			if m.IsCall() {
				go c.answer(m)
			}
			if !m.IsReply() {
				continue
			}
			select {
			case c.replies <- m:
			case <-ctx.Done():
				return
			}
		}
	}
}

// answer replies to a call of the server's.
func (c *client) answer(call wire.Message) {
	id := call.Members["id"]
	switch call.Method {
	case wire.Ping:
		c.send(wire.NewResult(id, wire.Object{}))
	case "roots/list":
		c.send(wire.NewResult(id, wire.Object{"roots": wire.Encode([]string{})}))
	default:
		c.send(wire.NewError(id, jsonrpc.CodeMethodNotFound, "method not found"))
	}
}

func (c *client) send(m wire.Message) {
	// If the write fails, the replies end too, and that is what a call reports.
	_, _ = c.toServer.Write(append(wire.NewFrame(m).Line, '\n'))
}

func (c *client) call(method string, params wire.Object) (wire.Object, error) {
	if c.meta != nil {
		params = maps.Clone(params)
		params["_meta"] = wire.Encode(c.meta)
	}
	c.lastID++
	call := wire.NewCall(wire.Encode(c.lastID), method, params)
	c.send(call)
	for reply := range c.replies {
		// An error has no ID if the server could not read the call.
		isError := reply.Members.Object("error") != nil
		switch {
		case isError && (reply.ID == call.ID || reply.ID == ""):
			return nil, fmt.Errorf("the server refuses %s: %s", method, reply.ErrorText())
		case reply.ID != call.ID:
		case reply.Result() == nil:
			return nil, fmt.Errorf("the answer to %s has no result", method)
		default:
			return reply.Result(), nil
		}
	}
	return nil, fmt.Errorf("the connection ended before the answer to %s", method)
}

// greeting is what a server says of itself.
type greeting struct {
	revision revision
	hasTools bool
}

func greetingOf(result wire.Object, agreed revision) greeting {
	return greeting{revision: agreed, hasTools: result.Object("capabilities").Object("tools") != nil}
}

// open makes the handshake of a revision.
func (c *client) open(wanted revision) (greeting, error) {
	if wanted == stateless {
		return c.discover()
	}
	result, err := c.call(wire.Initialize, wire.Object{
		"protocolVersion": wire.Encode(wanted),
		"clientInfo":      wire.Encode(c.info),
		"capabilities":    wire.Encode(c.capabilities),
	})
	if err != nil {
		return greeting{}, err
	}
	agreed := revision(result.Text("protocolVersion"))
	if agreed != wanted && !slices.Contains(olderRevisions, agreed) {
		return greeting{}, fmt.Errorf("the server speaks the unknown revision %q", agreed)
	}
	c.send(wire.NewNotification(wire.Initialized, nil))
	return greetingOf(result, agreed), nil
}

func (c *client) discover() (greeting, error) {
	c.meta = wire.Object{
		wire.MetaRevision:     wire.Encode(stateless),
		wire.MetaClient:       wire.Encode(c.info),
		wire.MetaCapabilities: wire.Encode(c.capabilities),
	}
	result, err := c.call(wire.Discover, wire.Object{})
	if err != nil {
		return greeting{}, err
	}
	for _, supported := range result.List("supportedVersions") {
		if slices.Equal(supported, wire.Encode(stateless)) {
			return greetingOf(result, stateless), nil
		}
	}
	return greeting{}, fmt.Errorf("the server does not speak the revision %s", stateless)
}

// listTools returns the definitions on all pages.
func (c *client) listTools() ([]wire.Object, error) {
	var tools []wire.Object
	params := wire.Object{}
	seen := map[string]bool{}
	for {
		page, err := c.call(wire.ListTools, params)
		if err != nil {
			return nil, err
		}
		for _, definition := range page.List("tools") {
			tool := wire.AsObject(definition)
			if tool.Text("name") == "" {
				return nil, errors.New("the server lists a tool without a name")
			}
			tools = append(tools, tool)
		}
		next := page.Text("nextCursor")
		if next == "" {
			return tools, nil
		}
		if seen[next] {
			return nil, errors.New("the pages of the server's tools go round in a circle")
		}
		seen[next] = true
		params = wire.Object{"cursor": wire.Encode(next)}
	}
}
