package edit

import (
	"strconv"

	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// Style spells the manifest's values for a machine: paths in its home start with ~ or ${home}.
// The zero Style leaves paths as they are.
type Style struct {
	Machine host.Machine
}

// Server is a server block to be written.
type Server struct {
	ID, Comment, Source string
	// Clients is empty for the default targets.
	Clients []string
	// Profiles and Directories are empty for a server that is not limited to any.
	Profiles, Directories []string
	Server                spec.Server
	Bridge                bool
	// Overrides are its client blocks.
	Overrides []Block
}

// Server returns the block of a server. Extra belongs to a client block, and is not written here.
func (st Style) Server(s Server) Block {
	b := Block{Header: Header{Type: "server", Label: s.ID}, Comment: s.Comment, Attributes: st.Attributes(s.Server)}
	if s.Bridge {
		b.Attributes = append(b.Attributes, Attribute{Name: "bridge", Value: True})
	}
	if len(s.Clients) > 0 {
		b.Attributes = append(b.Attributes, Attribute{Name: "clients", Value: Strings(s.Clients)})
	}
	if len(s.Profiles) > 0 {
		b.Attributes = append(b.Attributes, Attribute{Name: "profiles", Value: Strings(s.Profiles)})
	}
	b.Attributes = append(b.Attributes, Attribute{Name: "directories", Value: st.Directories(s.Directories)})
	b.Attributes = append(b.Attributes, Attribute{Name: "source", Value: optional(s.Source)})
	if s.Server.OAuth != nil {
		b.Blocks = append(b.Blocks, OAuth(*s.Server.OAuth))
	}
	b.Blocks = append(b.Blocks, s.Overrides...)
	return b
}

// Attributes lists the same attributes for every server, in the order of a block.
// One has no value where the default holds.
func (st Style) Attributes(s spec.Server) []Attribute {
	var transport, command, args, cwd, url, enabled, allow, deny Expr
	if s.Transport == spec.SSE {
		transport = String(string(s.Transport))
	}
	if len(s.Command) > 0 {
		command = st.Path(s.Command)
	}
	if len(s.Args) > 0 {
		args = listOf(st.Texts(s.Args))
	}
	if len(s.Cwd) > 0 {
		cwd = st.Path(s.Cwd)
	}
	if len(s.URL) > 0 {
		url = st.Text(s.URL)
	}
	if s.Disabled() {
		enabled = False
	}
	if s.AllowTools != nil {
		allow = Strings(s.AllowTools)
	}
	if len(s.DenyTools) > 0 {
		deny = Strings(s.DenyTools)
	}
	return []Attribute{
		{Name: "type", Value: transport},
		{Name: "command", Value: command},
		{Name: "args", Value: args},
		{Name: "url", Value: url},
		{Name: "cwd", Value: cwd},
		{Name: "env", Value: st.pairs(s.Env)},
		{Name: "headers", Value: st.pairs(s.Headers)},
		{Name: "enabled", Value: enabled},
		{Name: "startup_timeout", Value: durationOf(s.StartupTimeout)},
		{Name: "tool_timeout", Value: durationOf(s.ToolTimeout)},
		{Name: "allow_tools", Value: allow},
		{Name: "deny_tools", Value: deny},
	}
}

// OAuth returns the oauth block. It lists the same attributes for every server.
func OAuth(o spec.OAuth) Block {
	var shared, scopes, port, params Expr
	if o.Shared && o.Grant != spec.ClientCredentials {
		shared = True
	}
	if len(o.Scopes) > 0 {
		scopes = Strings(o.Scopes)
	}
	if o.CallbackPort != 0 {
		port = Expr(strconv.Itoa(o.CallbackPort))
	}
	resource := optional(o.Resource)
	if o.OmitResource {
		resource = False
	}
	if len(o.Params) > 0 {
		members := make([]Attribute, len(o.Params))
		for i, param := range o.Params {
			members[i] = Attribute{Name: param.Name, Value: String(param.Value)}
		}
		params = Object(members)
	}
	return Block{
		Header: Header{Type: "oauth"},
		Attributes: []Attribute{
			{Name: "shared", Value: shared},
			{Name: "account", Value: optional(o.Account)},
			{Name: "grant", Value: optional(string(o.Grant))},
			{Name: "client_id", Value: optional(o.ClientID)},
			{Name: "client_secret", Value: optionalText(o.ClientSecret)},
			{Name: "private_key", Value: optionalText(o.PrivateKey)},
			{Name: "client_metadata_url", Value: optional(o.ClientMetadataURL)},
			{Name: "scopes", Value: scopes},
			{Name: "callback_port", Value: port},
			{Name: "redirect_uri", Value: optional(o.RedirectURI)},
			{Name: "issuer", Value: optional(o.Issuer)},
			{Name: "resource", Value: resource},
			{Name: "params", Value: params},
		},
	}
}

// Directories spells a directories attribute, and is no value for a server that is for every directory.
func (st Style) Directories(paths []string) Expr {
	if len(paths) == 0 {
		return ""
	}
	items := make([]Expr, len(paths))
	for i, path := range paths {
		items[i] = st.Path(spec.Literal(path))
	}
	return listOf(items)
}

// Secret returns the block of a secret.
func (st Style) Secret(s *spec.Ref) Block {
	var attributes []Attribute
	switch s.Kind {
	case spec.FromFile:
		attributes = []Attribute{{Name: "file", Value: st.Path(spec.Literal(s.Path))}}
	case spec.FromDotenv:
		attributes = []Attribute{{Name: "dotenv", Value: st.Path(spec.Literal(s.Path))}}
		if s.Key != s.Name {
			attributes = append(attributes, Attribute{Name: "key", Value: optional(s.Key)})
		}
	case spec.FromCommand:
		attributes = []Attribute{{Name: "command", Value: Strings(s.Command)}}
	default:
		attributes = []Attribute{{Name: "env", Value: String(s.Env)}}
		if s.Default != nil {
			attributes = append(attributes, Attribute{Name: "default", Value: String(*s.Default)})
		}
	}
	inline := Attribute{Name: "inline"}
	if s.InlineAll {
		inline.Value = True
	} else if len(s.InlineFor) > 0 {
		inline.Value = Strings(s.InlineFor)
	}
	return Block{Header: Header{Type: "secret", Label: s.Name}, Attributes: append(attributes, inline)}
}
