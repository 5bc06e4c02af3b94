// Package spec describes a server in no client's terms.
package spec

import (
	"strings"
	"time"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Transport is how a client talks to a server.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// ParseTransport accepts the spellings that clients and READMEs use.
func ParseTransport(s string) (Transport, bool) {
	switch strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(s), "-", ""), "_", "") {
	case "stdio":
		return Stdio, true
	case "http", "streamablehttp":
		return HTTP, true
	case "sse":
		return SSE, true
	}
	return "", false
}

// Server is one MCP server as one client should see it, in no client's terms.
type Server struct {
	Transport Transport

	Command Text
	Args    []Text
	Env     Pairs
	Cwd     Text
	// Tree comes from the lock, and never from the manifest.
	Tree Tree

	URL     Text
	Headers Pairs
	OAuth   *OAuth

	Switch Switch
	// A timeout of zero is the client's default.
	StartupTimeout, ToolTimeout time.Duration
	// AllowTools is nil when every tool is allowed, and empty when none is.
	AllowTools, DenyTools []string

	// Extra is a map of native keys, written as given.
	Extra tree.Value
}

// Switch is what a manifest says about a server being on.
type Switch int

const (
	// LeftToClient is a server without `enabled`: it starts on, and the person may switch it off in the client.
	LeftToClient Switch = iota
	// On is enabled = true.
	On
	// Off is enabled = false.
	Off
)

// OffIf returns Off for a server that was found switched off, and otherwise leaves the switch to the client.
func OffIf(disabled bool) Switch {
	if disabled {
		return Off
	}
	return LeftToClient
}

// Disabled reports whether the server is switched off.
func (s Server) Disabled() bool { return s.Switch == Off }
