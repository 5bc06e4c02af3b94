// Package wire frames JSON-RPC without changing its text.
package wire

import (
	"encoding/json"
	"maps"
	"strconv"
)

// The methods that mcpsw looks into.
const (
	Initialize   = "initialize"
	Initialized  = "notifications/initialized"
	Cancelled    = "notifications/cancelled"
	Discover     = "server/discover"
	Listen       = "subscriptions/listen"
	Ping         = "ping"
	ListTools    = "tools/list"
	CallTool     = "tools/call"
	GetPrompt    = "prompts/get"
	ReadResource = "resources/read"
	Subscribe    = "resources/subscribe"
	Unsubscribe  = "resources/unsubscribe"
	SetLogLevel  = "logging/setLevel"
)

// The keys in _meta by which the stateless revision does without a session.
const (
	MetaRevision     = "io.modelcontextprotocol/protocolVersion"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// The revisions of the protocol that mcpsw itself speaks.
const (
	// LastWithSessions is the last revision that opens with initialize.
	LastWithSessions = "2025-11-25"
	// FirstStateless is the first one in which each call says who makes it.
	FirstStateless = "2026-07-28"
)

// SessionHeader names a session over HTTP.
const SessionHeader = "Mcp-Session-Id"

// ListChanged returns the notification that a server's tools, prompts or resources have changed.
func ListChanged(capability string) string { return "notifications/" + capability + "/list_changed" }

// CodeHeaderMismatch is the error for a request whose HTTP headers do not repeat its body.
const CodeHeaderMismatch = -32020

// Message is a JSON-RPC request, notification or response.
type Message struct {
	Members Object
	// ID is as Object.ID spells it. Method is empty in a response.
	ID, Method string
}

// NewMessage reads the ID and the method from the members.
func NewMessage(members Object) Message {
	return Message{Members: members, ID: members.ID("id"), Method: members.Text("method")}
}

// NewCall returns a request. Its parameters may be nil.
func NewCall(id json.RawMessage, method string, params Object) Message {
	return NewNotification(method, params).With("id", id)
}

// NewNotification returns a notification. Its parameters may be nil.
func NewNotification(method string, params Object) Message {
	members := Object{"jsonrpc": Encode("2.0"), "method": Encode(method)}
	if params != nil {
		members["params"] = Encode(params)
	}
	return NewMessage(members)
}

// NewReply answers a call. The answer has one member: result or error.
func NewReply(id json.RawMessage, answer Object) Message {
	members := Object{"jsonrpc": Encode("2.0"), "id": id}
	maps.Copy(members, answer)
	return NewMessage(members)
}

// NewResult answers a call.
func NewResult(id json.RawMessage, result Object) Message {
	return NewReply(id, Object{"result": Encode(result)})
}

// NewError answers a call or, with a nil ID, something that could not be read as one.
func NewError(id json.RawMessage, code int, text string) Message {
	failure := Object{"code": Encode(code), "message": Encode(text)}
	return NewReply(id, Object{"error": Encode(failure)})
}

// With returns a copy of the message in which that member has that value.
func (m Message) With(name string, value json.RawMessage) Message {
	members := maps.Clone(m.Members)
	members[name] = value
	return NewMessage(members)
}

// IsCall reports whether the message awaits a reply.
func (m Message) IsCall() bool { return m.Method != "" && m.ID != "" }

// IsReply reports whether the message is a result or an error.
func (m Message) IsReply() bool { return m.Method == "" }

// Params returns nil unless the message has parameters by name.
func (m Message) Params() Object { return m.Members.Object("params") }

// Meta returns the _meta among the parameters, or nil.
func (m Message) Meta() Object { return m.Params().Object("_meta") }

// Revision returns the revision that a request names itself, as all do from FirstStateless on, or "".
func (m Message) Revision() string { return m.Meta().Text(MetaRevision) }

// CancelledID returns the ID of the call that a cancellation is about.
func (m Message) CancelledID() string { return m.Params().ID("requestId") }

// Result returns nil unless the message has a result that is an object.
func (m Message) Result() Object { return m.Members.Object("result") }

// ErrorText returns the message of an error.
func (m Message) ErrorText() string { return m.Members.Object("error").Text("message") }

// FailsWith reports whether the message is an error with that code.
func (m Message) FailsWith(code int) bool {
	return string(m.Members.Object("error")["code"]) == strconv.Itoa(code)
}
