package main

import (
	"errors"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsw/mcpsw/adapters/paste"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// read returns the servers that the arguments stand for, each with its ID as its name.
func (c *addCmd) read(reader paste.Reader, args []string) ([]paste.Server, diag.List) {
	id, words := splitID(c.Words, args)
	if slices.Contains(packageRunners, id) && !slices.Contains(args, "--") && len(words) > 0 {
		// Its -y has been taken for mcpsw's own by now.
		return nil, diag.List{diag.Errorf(diag.Usage, "%s is a command, and the server's ID comes first", id).
			Next("write `mcpsw add ID -- %s ...`", id)}
	}
	servers, problems := c.readSource(reader, id, words)
	if problems.Err() != nil {
		return nil, problems
	}
	if slices.ContainsFunc(servers, isWebPage) {
		const message = "this address is a page to read, and no server"
		return nil, diag.List{diag.Errorf(diag.InvalidSpec, message).
			Next("copy the install command or the JSON from its README, and paste that into `mcpsw add`")}
	}
	servers, err := withIDs(servers, id)
	return servers, append(problems, diag.From(err)...)
}

// packageRunners are programs after which nobody names a server.
var packageRunners = []string{"npx", "uvx", "bunx"}

// pageSites show READMEs, and run no server under their plain domains.
var pageSites = []string{"github", "npmjs", "pypi"}

func isWebPage(pasted paste.Server) bool {
	address, err := url.Parse(pasted.Server.URL.String())
	if err != nil {
		return false
	}
	domain := strings.TrimPrefix(strings.ToLower(address.Host), "www.")
	site, ending, _ := strings.Cut(domain, ".")
	isDocument := slices.Contains([]string{".html", ".htm", ".md"}, path.Ext(address.Path))
	return isDocument || slices.Contains(pageSites, site) && (ending == "com" || ending == "org")
}

// splitID takes the ID, if there is one, from the front of the words. Args is the whole command line.
func splitID(words, args []string) (id string, rest []string) {
	if len(words) > 0 && words[0] == "$" {
		words = words[1:] // a prompt sign that was copied along
	}
	switch {
	case len(words) == 0, paste.IsInstallCommand(words), spec.HasWebScheme(words[0]), isSnippet(words[0]):
		return "", words
	case paste.IsInstallCommand(words[1:]):
		return words[0], words[1:]
	}
	// In `add -- uvx server`, the first word is no ID.
	dashes := slices.Index(args, "--")
	if dashes >= 0 && len(args[dashes+1:]) >= len(words) {
		return "", words
	}
	return words[0], words[1:]
}

// isSnippet allows for the single quote that Windows' cmd leaves in place.
func isSnippet(word string) bool { return paste.IsSnippet(strings.TrimPrefix(word, "'")) }

// withInstallCommandApart puts -- before a client's install command that follows `add`, so that its flags are not
// taken for mcpsw's.
func withInstallCommandApart(args []string) []string {
	add := slices.Index(args, "add")
	if add < 0 {
		return args
	}
	for i := add + 1; i < len(args) && args[i] != "--"; i++ {
		if paste.IsInstallCommand(args[i:]) {
			return slices.Insert(slices.Clone(args), i, "--")
		}
	}
	return args
}

func (c *addCmd) readSource(reader paste.Reader, id string, words []string) ([]paste.Server, diag.List) {
	switch {
	case (c.From != "" || c.Preset != "") && len(words) > 0:
		return nil, addUsage("--from and --preset take an ID, and no URL or command")
	case c.Preset != "":
		return paste.Preset(c.Preset)
	case c.From != "":
		return readPaste(reader, c.From)
	case paste.IsInstallCommand(words):
		return reader.Command(words)
	case len(words) == 1 && paste.IsSnippet(words[0]):
		return reader.Text("the argument", []byte(words[0]))
	case len(words) > 0 && isSnippet(words[0]):
		// Windows' cmd splits what single quotes hold.
		return reader.Text("the argument", []byte(strings.Trim(strings.Join(words, " "), "'")))
	case id == "" || len(words) == 0:
		return nil, diag.List{diag.Errorf(diag.Usage, "add needs an ID, then a URL or -- and a command").
			Next("write `mcpsw add ID URL` or `mcpsw add ID -- COMMAND`, or run `mcpsw add` alone to be asked")}
	case len(words) == 1 && spec.HasWebScheme(words[0]):
		return []paste.Server{{Server: spec.Server{Transport: spec.HTTP, URL: reader.Typed(words[0])}}}, nil
	}
	if program, _, _ := strings.Cut(words[0], " "); strings.Contains(program, "://") {
		return nil, addUsage("a server's URL starts with https:// or http://, and has nothing after it")
	}
	if len(words) == 1 {
		words = paste.CommandLine(words[0])
	}
	server := paste.Program(words)
	return []paste.Server{{Server: server}}, checkProgram(server.Command.String())
}

// checkProgram refuses a package or an address that was typed where a program belongs.
func checkProgram(program string) diag.List {
	first, _, hasSlash := strings.Cut(program, "/")
	host, port, hasPort := strings.Cut(first, ":")
	ending := strings.TrimPrefix(path.Ext(host), ".")
	isDomain := hasSlash && len(ending) >= 2 && len(ending) < len(host)-1 && !strings.ContainsAny(ending, "0123456789")
	_, portErr := strconv.Atoi(port)
	switch {
	case disk.Exists(program), strings.ContainsAny(first, `\$%`):
		return nil
	case strings.HasPrefix(program, "@") && hasSlash:
		return diag.List{diag.Errorf(diag.Usage, "this is a package, and no program").
			Next("write `mcpsw add ID -- npx -y PACKAGE`")}
	case isDomain || hasPort && portErr == nil || hasSlash && host == "localhost":
		return diag.List{diag.Errorf(diag.Usage, "this is an address, and no program").
			Next("put https:// or http:// before it")}
	}
	return nil
}

func readPaste(reader paste.Reader, from string) ([]paste.Server, diag.List) {
	in, name := os.Stdin, "stdin"
	if from != "-" {
		file, err := os.Open(from)
		if err != nil {
			return nil, diag.List{unreadablePaste(from, err)}
		}
		defer file.Close()
		in, name = file, from
	}
	data, err := host.ReadAtMost(in, manifest.MaxSize)
	if _, isTooLong := errors.AsType[host.TooLongError](err); isTooLong {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "%v", err).In(name).Next("check that it is what you meant")}
	}
	if err != nil {
		return nil, diag.List{unreadablePaste(name, err)}
	}
	return reader.Text(name, data)
}

func unreadablePaste(name string, err error) diag.Diagnostic {
	return diag.Errorf(diag.ConfigIO, "the file cannot be read: %v", disk.Cause(err)).In(name).
		Next("give --from a file with the server's JSON, or - to read what is piped in")
}

// withIDs names the servers. A given ID names the only one, or picks one of several.
func withIDs(servers []paste.Server, id string) ([]paste.Server, error) {
	if id != "" && len(servers) == 1 {
		servers[0].Name = id
		return servers, nil
	}
	taken := map[string]bool{}
	for _, server := range servers {
		taken[server.Name] = true
	}
	var ids []string
	for i, server := range servers {
		if server.Name == "" && id == "" {
			return nil, diag.Errorf(diag.InvalidServerID, "the server has no name").
				Next("give it one: mcpsw add ID ...")
		}
		// Names that differ may come to one ID.
		isAnothers := func(name string) bool { return name != server.Name && taken[name] }
		unique := spec.FreeName(spec.ToID(server.Name), "-", isAnothers)
		taken[unique] = true
		ids = append(ids, unique)
		servers[i].Name = unique
		if id != "" && (id == server.Name || id == unique) {
			return servers[i : i+1], nil
		}
	}
	if id != "" {
		return nil, diag.Errorf(diag.ServerNotFound, "the text has several servers, and none is %q", id).
			Next("name one of %s, or leave the ID out to add them all", strings.Join(ids, ", "))
	}
	return servers, nil
}
