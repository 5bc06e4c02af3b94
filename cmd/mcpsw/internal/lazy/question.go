package lazy

import (
	"encoding/json"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

// acknowledged is the notification with which a server takes up a subscription.
const acknowledged = "notifications/subscriptions/acknowledged"

// granted is the member of a recorded answer that holds what a subscription was granted.
const granted = "granted"

// list is one of a server's lists, by the name of its capability.
type list string

// changed returns the notification that the list has changed.
func (l list) changed() string { return wire.ListChanged(string(l)) }

// subscription returns the flag with which a client asks for that notification.
func (l list) subscription() string { return string(l) + "ListChanged" }

// lists are by the method that asks for them.
var lists = map[string]list{
	wire.ListTools:             "tools",
	"prompts/list":             "prompts",
	"resources/list":           "resources",
	"resources/templates/list": "resources",
}

// question is a request whose answer a later session may reuse. The zero value stands for any other message.
type question struct {
	// asker is the client's name, capabilities and revision.
	asker   string
	method  string
	subject string
}

// isQuestion reports whether a request only asks what the server offers, or sets up the session.
func isQuestion(m wire.Message) bool {
	_, isList := lists[m.Method]
	if m.Method == wire.Listen {
		return len(m.Params().Object("notifications").List("resourceSubscriptions")) == 0
	}
	return isList || slices.Contains([]string{wire.Initialize, wire.Discover, wire.SetLogLevel, wire.Ping}, m.Method)
}

func (s *session) questionOf(m wire.Message) question {
	if !isQuestion(m) {
		return question{}
	}
	client, capabilities, revision := "clientInfo", "capabilities", "protocolVersion"
	about := s.handshake.Params()
	if isStateless(m) {
		client, capabilities, revision = wire.MetaClient, wire.MetaCapabilities, wire.MetaRevision
		about = m.Meta()
	}
	asker := about.Object(client).Text("name") + " " + about.Text(revision) + " " + canonical(about[capabilities])
	return question{asker: asker, method: m.Method, subject: subjectOf(m)}
}

// isStateless reports whether a request says itself who asks, as all do from revision 2026-07-28 on.
func isStateless(m wire.Message) bool {
	return m.Meta()[wire.MetaRevision] != nil
}

// subjectOf is a message's parameters, less those that do not change the answer. It is empty for none.
func subjectOf(m wire.Message) string {
	params := m.Params()
	delete(params, "_meta")
	if len(params) == 0 || m.Method == wire.Initialize {
		return ""
	}
	return canonical(wire.Encode(params))
}

// canonical spells JSON in one way, whatever its order and spacing.
func canonical(raw json.RawMessage) string {
	var value any
	_ = json.Unmarshal(raw, &value)
	return string(wire.Encode(value))
}

// answerIn returns the result or the error of a reply.
func answerIn(reply wire.Message) wire.Object {
	if failure := reply.Members["error"]; failure != nil {
		return wire.Object{"error": failure}
	}
	return wire.Object{"result": reply.Members["result"]}
}

// sameAnswer ignores the order of members, and what a result says about itself.
func sameAnswer(a, b wire.Object) bool {
	meaning := func(answer wire.Object) string {
		result := answer.Object("result")
		delete(result, "_meta")
		return canonical(wire.Encode(result)) + canonical(answer["error"]) + canonical(answer[granted])
	}
	return (a == nil) == (b == nil) && meaning(a) == meaning(b)
}

// subscriptionMeta marks a notification as part of a subscription.
func subscriptionMeta(listen wire.Message) json.RawMessage {
	return wire.Encode(wire.Object{wire.MetaSubscription: listen.Members["id"]})
}
