package adapters

import (
	"cmp"
	"slices"

	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Dialect is how a client spells one server, and what it does with the entry. What is left out is a thing that
// the client cannot do, or is not known to do.
type Dialect struct {
	// Kinds lists the transports that it has. The first of each is written, and all are read.
	Kinds []Kind
	// Bare is the transport of a URL without a kind. Left out, such an entry is invalid.
	Bare spec.Transport
	// FallsBack is set when it tries SSE on a URL that does not answer streamable HTTP.
	FallsBack bool

	Keys      Keys
	Expansion Expansion
	// FormerExpansion is what release 0.1.0 assumed instead. The fingerprints in its records depend on that.
	FormerExpansion *Expansion
	Process         Process

	Switch Switch
	// Startup and Tool have the same key in a client whose one timeout limits both.
	Startup, Tool Timeout
	Filter        Filter
	// OAuth is nil when the client cannot sign in, and empty when it does so unasked and has no keys for it.
	OAuth *OAuth

	Validation Validation
	Windows    Windows
}

// Kind is one way of declaring a transport. Without a Key, the transport needs no declaration.
type Kind struct {
	Means      spec.Transport
	Key, Value string
	// Broken is set when the client accepts the kind and does not speak it.
	Broken bool
}

// Keys says where an entry holds each part of the connection.
type Keys struct {
	// Command, Args and Env are "command", "args" and "env" unless set.
	Command, Args, Env string
	// CommandIsList is set when Command holds the arguments too, and OrText when the usual form is read as well.
	CommandIsList, OrText bool
	// OtherEnv is read in the absence of Env.
	OtherEnv string
	// Cwd is left out when the client has no such key, or ignores it.
	Cwd string

	// URLs is "url" unless set. The first that suits the transport is written, and the last present is read.
	URLs []URLKey
	// Headers is "headers" unless set. OtherHeaders is read in its absence.
	Headers, OtherHeaders Key

	// Forward lists the variables that are passed on under their own name.
	Forward string
	// Bearer names the variable that holds a bearer token, and HeaderVars maps headers to variables.
	Bearer, HeaderVars string

	// Name must repeat the entry's own name.
	Name string
	// Nested is a key under which the connection may stand instead; it then wins.
	Nested string
	// RemoteOnly lists the client's own keys that stdio forbids.
	RemoteOnly []string
	// Login lists the keys that hold a login, which is valid for one origin.
	Login []string
}

// URLKey is a key that holds the URL and may imply the transport.
type URLKey struct {
	Key   string
	Means spec.Transport
}

// Process says how a client starts a stdio server.
type Process struct {
	// Inherits says which of the client's variables the server gets.
	Inherits Inheritance
	// Drops lists the variables that the client will not set as given; * is a wildcard, and case is ignored.
	Drops []string
	// DropsEmpty is set when a variable with an empty value does not arrive as such.
	DropsEmpty bool
	// FillsEmpty is set when the client's own variable of that name arrives in its place.
	FillsEmpty bool
	// InWorkspace is set when a server without a cwd starts in the folder that the client has open.
	InWorkspace bool
	Splits      Splitting
	// Shell is set when the client joins the command and its arguments, unquoted, and hands them to a shell.
	Shell Shell
}

// Inheritance is how much of its environment a client hands to a server.
type Inheritance uint8

// The kinds of inheritance.
const (
	Unknown Inheritance = iota
	Everything
	// Filtered clients pass on only the variables that the entry asks for.
	Filtered
	// EitherWay is one file for two programs: one passes everything on and expands nothing,
	// and the other filters and expands the Doubtful syntax.
	EitherWay
)

// Splitting says when a client takes the command for a command line.
type Splitting uint8

// The kinds of splitting.
const (
	NeverSplits Splitting = iota
	// SplitsWithoutArgs splits the command of an entry that has no arguments.
	SplitsWithoutArgs
	// SplitsUnlessList splits a command that is a string, and takes one that is a list as it is.
	SplitsUnlessList
)

// Switch is the key that turns an entry off.
type Switch struct {
	Key string
	// Off is the key's value when the server is off.
	Off bool
	// Always is set when a new entry should state that it is on, and Required when an entry is invalid otherwise.
	Always, Required bool
}

// Validation says what a client refuses.
type Validation struct {
	// NeedsKind makes a command without a kind invalid, and NeedsArgs one without arguments.
	NeedsKind, NeedsArgs bool
	// NeedsCommand is set when even a remote entry must have a command and arguments, which are then empty.
	NeedsCommand bool
	// StrictKeys makes a key of the other transport invalid.
	StrictKeys bool
	// LooseText accepts numbers and booleans where text belongs.
	LooseText bool
	// Forbidden lists the keys that make an entry invalid, and Invalid returns any other reason, or "".
	Forbidden []string
	Invalid   func(entry tree.Value) string

	// Fragile is set when one invalid entry loses all servers, unless Tolerates accepts it.
	Fragile   bool
	Tolerates func(entry tree.Value) bool

	// Cannot returns what else keeps the client from taking a server as it is, or "". It completes "CLIENT ...".
	Cannot func(spec.Server) string
	// Skips returns why the client, as a matter of policy, would not start a server, or "".
	Skips func(spec.Server) string
	// Caveat returns what to note about a server that it takes, or "". It completes "CLIENT ...".
	Caveat func(spec.Server) string
}

// Windows says how a client differs there.
type Windows struct {
	// WrapsShims is set when npx and its kin start only behind cmd /c.
	WrapsShims bool
	// ExpandsPercent is set when it also expands %NAME%.
	ExpandsPercent bool
}

// With returns a copy of the dialect after change.
func (d Dialect) With(change func(*Dialect)) *Dialect {
	change(&d)
	return &d
}

// OnWindows returns the dialect as the client speaks it on Windows.
func (d *Dialect) OnWindows() *Dialect {
	if !d.Windows.ExpandsPercent && d.Process.Shell == NoShell {
		return d
	}
	return d.With(func(d *Dialect) {
		if d.Windows.ExpandsPercent {
			d.Expansion = d.Expansion.withPercent()
		}
		if d.Process.Shell != NoShell {
			d.Process.Shell = CmdShell
		}
	})
}

// speaks reports whether the client has the transport.
func (d *Dialect) speaks(transport spec.Transport) bool {
	_, speaks := d.kindOf(transport)
	return speaks
}

// kindOf returns the kind that is written for a transport.
func (d *Dialect) kindOf(transport spec.Transport) (Kind, bool) {
	for _, kind := range d.Kinds {
		if kind.Means == transport && !kind.Broken {
			return kind, true
		}
	}
	return Kind{}, false
}

// spellsRemotesAlike reports whether an entry for SSE is the same as one for streamable HTTP.
func (d *Dialect) spellsRemotesAlike() bool {
	http, _ := d.kindOf(spec.HTTP)
	sse, speaksSSE := d.kindOf(spec.SSE)
	return speaksSSE && http.Key == sse.Key && http.Value == sse.Value && d.Keys.urls()[0].Means == ""
}

// EnvKeys lists the places in an entry that hold the values of variables.
func (d *Dialect) EnvKeys() []Key {
	return paths(d.Keys.env(), d.Keys.OtherEnv)
}

// HeaderKeys lists the places in an entry that hold the values of headers.
func (d *Dialect) HeaderKeys() []Key {
	return given(d.Keys.headers(), d.Keys.OtherHeaders)
}

var (
	usualURLs    = []URLKey{{Key: "url"}}
	usualHeaders = Key{"headers"}
)

func (k *Keys) command() string { return cmp.Or(k.Command, "command") }
func (k *Keys) args() string    { return cmp.Or(k.Args, "args") }
func (k *Keys) env() string     { return cmp.Or(k.Env, "env") }

// cwd is the key that is read. A cwd that the client ignores is read too, since it says what its writer meant.
func (k *Keys) cwd() string { return cmp.Or(k.Cwd, "cwd") }

func (k *Keys) urls() []URLKey {
	if k.URLs == nil {
		return usualURLs
	}
	return k.URLs
}

func (k *Keys) headers() Key {
	if k.Headers == nil {
		return usualHeaders
	}
	return k.Headers
}

// paths returns a path for each of the keys that the client has.
func paths(keys ...string) []Key {
	var found []Key
	for _, key := range keys {
		if key != "" {
			found = append(found, Key{key})
		}
	}
	return found
}

// given returns those of the paths that the client has.
func given(keys ...Key) []Key {
	return slices.DeleteFunc(keys, func(key Key) bool { return key == nil })
}

// valueAt returns the value at a path that the client may not have.
func valueAt(entry tree.Value, key Key) tree.Value {
	if key == nil {
		return tree.Value{}
	}
	return entry.Get(key...)
}
