package bridge

import (
	"encoding/json"
	"slices"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// forbids reports whether the message calls a hidden tool. To a lax server, a name that is not text could mean any.
func forbids(f spec.Filter, m wire.Message) bool {
	if !f.Active() || m.Method != wire.CallTool {
		return false
	}
	name := m.Params().Text("name")
	return name == "" || !f.Permits(name)
}

// hide takes the hidden tools out of a reply that lists tools, and reports whether there were any.
func hide(f spec.Filter, reply wire.Message) bool {
	return f.Active() && keepTools(reply, func(tool wire.Object) bool { return f.Permits(tool.Text("name")) })
}

// keepTools changes the members of a reply that lists tools, and reports whether it has dropped any.
func keepTools(reply wire.Message, keep func(tool wire.Object) bool) bool {
	result := reply.Result()
	all := result.List("tools")
	kept := slices.DeleteFunc(all, func(tool json.RawMessage) bool { return !keep(wire.AsObject(tool)) })
	if len(kept) == len(all) {
		return false
	}
	result["tools"] = wire.Encode(kept)
	reply.Members["result"] = wire.Encode(result)
	return true
}
