package spec

// Filter says which tools a client may see and call. In a name, * is a wildcard.
type Filter struct {
	// Allow is nil when every tool is allowed.
	Allow, Deny []string
}

// Filter returns the server's allow_tools and deny_tools.
func (s Server) Filter() Filter { return Filter{Allow: s.AllowTools, Deny: s.DenyTools} }

// Filtered reports whether the server hides any tool.
func (s Server) Filtered() bool { return s.Filter().Active() }

// Active reports whether the filter hides any tool.
func (f Filter) Active() bool { return f.Allow != nil || len(f.Deny) > 0 }

// Permits reports whether a tool passes.
func (f Filter) Permits(tool string) bool {
	return (f.Allow == nil || Covers(f.Allow, tool)) && !Covers(f.Deny, tool)
}
