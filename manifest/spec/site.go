package spec

import (
	"iter"
	"slices"
	"strings"
)

// Attribute is a part of a server that holds text. Its value is its name in the manifest.
type Attribute string

// The attributes. The last two stand in the oauth block.
const (
	Command      Attribute = "command"
	Args         Attribute = "args"
	Env          Attribute = "env"
	Cwd          Attribute = "cwd"
	URL          Attribute = "url"
	Headers      Attribute = "headers"
	ClientSecret Attribute = "client_secret"
	PrivateKey   Attribute = "private_key"
)

// Site says where in a server a text stands.
type Site struct {
	Attribute Attribute
	// Name is the variable or header, or for an argument the flag before it.
	Name string
	// Before is what precedes an argument on its command line, where that is known.
	Before Preceding
}

// Preceding holds the last words of a command line so far, the latest first.
type Preceding [3]string

// Then returns what precedes the word after this one.
func (p Preceding) Then(word string) Preceding { return Preceding{word, p[0], p[1]} }

// ArgumentAfter returns the site of the argument that follows those words.
func ArgumentAfter(before Preceding) Site {
	site := Site{Attribute: Args, Before: before}
	if strings.HasPrefix(before[0], "-") || strings.EqualFold(before[0], "/c") {
		site.Name = before[0]
	}
	return site
}

// Texts yields every text of the connection, and those of its oauth block.
func (s Server) Texts() iter.Seq2[Site, Text] {
	return func(yield func(Site, Text) bool) {
		more := true
		s.visit(func(site Site, text Text) (Text, bool) {
			more = more && yield(site, text)
			return nil, false
		})
	}
}

// Rewrite returns a copy of the server with each of its Texts passed through change.
func (s Server) Rewrite(change func(Site, Text) Text) Server {
	s.Args = slices.Clone(s.Args)
	s.Env = slices.Clone(s.Env)
	s.Headers = slices.Clone(s.Headers)
	if s.OAuth != nil {
		s.OAuth = new(*s.OAuth)
	}
	s.visit(func(site Site, text Text) (Text, bool) { return change(site, text), true })
	return s
}

// Refs lists the references in the server's Texts, each source once.
func (s Server) Refs() []*Ref {
	var refs []*Ref
	seen := map[Source]bool{}
	for _, text := range s.Texts() {
		for _, part := range text {
			if part.Ref != nil && !seen[part.Ref.Source()] {
				seen[part.Ref.Source()] = true
				refs = append(refs, part.Ref)
			}
		}
	}
	return refs
}

// visit shows each text to a function that may replace it. It hands out no pointer, which would move every server
// that is looked at to the heap.
func (s *Server) visit(replace func(Site, Text) (Text, bool)) {
	f := func(site Site, text *Text) {
		if replacement, replaces := replace(site, *text); replaces {
			*text = replacement
		}
	}
	unlessEmpty := func(attribute Attribute, text *Text) {
		if len(*text) > 0 {
			f(Site{Attribute: attribute}, text)
		}
	}
	unlessEmpty(Command, &s.Command)
	before := Preceding{s.Command.String()}
	for i := range s.Args {
		site := ArgumentAfter(before)
		before = before.Then(s.Args[i].String())
		f(site, &s.Args[i])
	}
	for i := range s.Env {
		f(Site{Attribute: Env, Name: s.Env[i].Name}, &s.Env[i].Value)
	}
	unlessEmpty(Cwd, &s.Cwd)
	unlessEmpty(URL, &s.URL)
	for i := range s.Headers {
		f(Site{Attribute: Headers, Name: s.Headers[i].Name}, &s.Headers[i].Value)
	}
	if s.OAuth != nil {
		unlessEmpty(ClientSecret, &s.OAuth.ClientSecret)
		unlessEmpty(PrivateKey, &s.OAuth.PrivateKey)
	}
}
