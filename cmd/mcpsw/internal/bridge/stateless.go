package bridge

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
)

const (
	methodHeader = "Mcp-Method"
	nameHeader   = "Mcp-Name"
)

// needsInitialize reports whether a reply to server/discover lists only revisions from before that method.
func needsInitialize(reply wire.Message) bool {
	var revisions []string
	_ = json.Unmarshal(reply.Result()["supportedVersions"], &revisions) // Anything else lists none.
	return len(revisions) > 0 && slices.Max(revisions) < wire.FirstStateless
}

// stateless posts a request that repeats its method, its subject and some arguments in headers.
func (s *streamable) stateless(ctx context.Context, f wire.Frame, deliver func(wire.Frame)) error {
	m := f.First()
	mismatch := make(chan wire.Frame, 1)
	err := s.post(ctx, f, s.statelessHeader(m), func(reply wire.Frame) {
		switch {
		case !reply.Answers(m.ID):
		case m.Method == wire.ListTools:
			reply = s.learnTools(reply)
		case m.Method == wire.CallTool && len(mismatch) == 0 && reply.First().FailsWith(wire.CodeHeaderMismatch):
			mismatch <- reply
			return
		}
		deliver(reply)
	})
	if err != nil || len(mismatch) == 0 {
		return err
	}
	// The client called a tool that it has not listed through this relay, or whose schema has changed since.
	if s.relist(ctx, m, deliver) != nil {
		deliver(<-mismatch)
		return nil
	}
	return s.post(ctx, f, s.statelessHeader(m), deliver)
}

// learnTools notes the listed tools' schemas. A tool whose headers cannot be made must not be listed, and a client
// on stdio does not know that.
func (s *streamable) learnTools(reply wire.Frame) wire.Frame {
	dropped := keepTools(reply.First(), func(tool wire.Object) bool {
		err := s.tools.learn(tool)
		if err != nil {
			s.link.relay.fail(nil, launch.Failf(launch.Protocol, "the tool %q is left out: %v", tool.Text("name"), err))
		}
		return err == nil
	})
	if dropped {
		return reply.Holding(reply.Messages)
	}
	return reply
}

// relist learns the tools' schemas, in the name of the client that made the call.
func (s *streamable) relist(ctx context.Context, call wire.Message, deliver func(wire.Frame)) error {
	meta := call.Meta()
	delete(meta, "progressToken")
	params := wire.Object{"_meta": wire.Encode(meta)}
	seen := map[string]bool{}
	for !seen[params.Text("cursor")] {
		seen[params.Text("cursor")] = true
		result, err := ask(ctx, s, wire.NewCall(call.Members["id"], wire.ListTools, params), deliver)
		if err != nil {
			return err
		}
		params["cursor"] = result["nextCursor"]
	}
	return nil
}

func (s *streamable) statelessHeader(m wire.Message) http.Header {
	header := http.Header{}
	header.Set(versionHeader, m.Revision())
	header.Set(methodHeader, m.Method)
	params := m.Params()
	if subject := subjectOf(m.Method); params[subject] != nil && subject != "" {
		header.Set(nameHeader, headerValue(params.Text(subject)))
	}
	if m.Method == wire.CallTool {
		s.tools.addHeaders(header, params)
	}
	return header
}

// subjectOf returns the parameter that the name header repeats, or "" if a method has none.
func subjectOf(method string) string {
	switch {
	case method == wire.CallTool || method == wire.GetPrompt:
		return "name"
	case method == wire.ReadResource:
		return "uri"
	case strings.HasPrefix(method, "tasks/"):
		return "taskId"
	}
	return ""
}
