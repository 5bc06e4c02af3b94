package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// installWords finds the words of an install command in a text that has not been split yet.
var installWords = pattern.Lazy(`\S[ \t]+(?:mcp[ \t]+(?:add|add-json|set)[\s\\]|--add-mcp[\s=\\])` +
	`|@smithery/cli\S*[ \t]`)

func hasInstallCommand(text string) bool {
	mayHave := strings.Contains(text, "mcp") || strings.Contains(text, "@smithery")
	return mayHave && installWords().MatchString(text[:min(len(text), 2*maxScript)])
}

// IsInstallCommand reports whether the words are a client's command that adds a server: a program, and then
// `mcp add`, `mcp add-json`, `mcp set` or `--add-mcp`. Which program does not matter, since they all agree this far.
func IsInstallCommand(words []string) bool {
	if len(words) < 2 || strings.HasPrefix(words[0], "-") {
		return false
	}
	if words[1] == "--add-mcp" || strings.HasPrefix(words[1], "--add-mcp=") {
		return true
	}
	return len(words) > 2 && words[1] == "mcp" && slices.Contains([]string{"add", "add-json", "set"}, words[2])
}

// script reads the install commands among some lines for a shell.
// Of several for one name, as a README gives them for several clients, the first counts.
func (r Reader) script(text string) ([]Server, diag.List) {
	commands, err := r.commandsIn(text)
	if err != nil {
		return nil, diag.From(err)
	}
	var servers []Server
	var problems diag.List
	for _, command := range commands {
		found, said := r.shellCommand(command)
		if said.Err() != nil {
			return nil, said
		}
		for _, server := range found {
			if slices.ContainsFunc(servers, func(s Server) bool { return s.Name == server.Name }) {
				const message = "left out of the paste: a later command for this name"
				said = diag.List{diag.Notef(diag.UnsupportedField, message).
					For("", server.Name).Next("paste that one alone if it is the one that you want")}
			} else {
				servers = append(servers, server)
			}
		}
		problems = append(problems, said...)
	}
	if len(servers) == 0 {
		return nil, diag.List{diag.Errorf(diag.InvalidSpec, "the text holds no whole install command").
			Next("paste the command alone, without the words around it")}
	}
	return servers, problems
}

// shellCommand gives nothing for a command that installs no server.
func (r Reader) shellCommand(command shellCommand) ([]Server, diag.List) {
	words := command.words
	if i := slices.IndexFunc(words, isSmithery); i >= 0 && i+2 < len(words) && words[i+1] == "install" {
		return nil, diag.List{diag.Errorf(diag.InvalidSpec, "this command runs Smithery's installer").
			Next("take the same listing with `mcpsw install smithery:%s`", credential.MaskLine(words[i+2]))}
	}
	// Something may stand before the client's name, as npx or sudo does.
	for len(words) > 0 && !IsInstallCommand(words) {
		words = words[1:]
	}
	switch {
	case len(words) == 0:
		return nil, nil
	case command.computed != "":
		return nil, diag.List{needsShell(command.computed)}
	default:
		return r.Command(words)
	}
}

func isSmithery(word string) bool { return strings.HasPrefix(word, "@smithery/cli") }

func needsShell(source string) diag.Diagnostic {
	const cause = "the command needs a shell to work out %.80s, and mcpsw runs nothing from a paste"
	return diag.Errorf(diag.InvalidSpec, cause, credential.MaskLine(source)).
		Next("put the value or a $VARIABLE in its place, " +
			"or type the command after `mcpsw add` for your shell to expand")
}

// launchers start the commands that are taken for a server when they are all that was pasted.
var launchers = []string{"npx", "bunx", "pnpm", "uvx", "uv", "pipx", "docker", "podman"}

// bareServer reads a text that is only a server's address or its command. It reports whether the text is one.
func (r Reader) bareServer(text string) ([]Server, diag.List, bool) {
	commands, err := r.commandsIn(text)
	if err != nil || len(commands) != 1 || len(commands[0].words) == 0 || hasInstallCommand(text) {
		return nil, nil, false
	}
	words := commands[0].words
	e := entryBuilder{}
	switch {
	case len(words) == 1 && spec.HasWebScheme(words[0]) && !isLink(words[0]):
		e.set("url", words[0])
	case len(words) == 1 || !slices.Contains(launchers, words[0]) || isPreparation(words[1]):
		return nil, nil, false
	case slices.ContainsFunc(words, isInstaller):
		problem := diag.Errorf(diag.InvalidSpec, "this command runs an installer, and not the server").
			Next("take the address or the package from it: mcpsw add ID URL, or mcpsw add ID -- npx -y PACKAGE")
		return nil, diag.List{problem}, true
	case commands[0].computed != "":
		return nil, diag.List{needsShell(commands[0].computed)}, true
	default:
		e.add("command", words...)
	}
	servers, problems := r.servers(e.value())
	return servers, problems, true
}

// isInstaller knows the packages that READMEs run to write another server into a client's file.
func isInstaller(word string) bool {
	name, _, _ := strings.Cut(word, "@")
	return name == "add-mcp" || name == "install-mcp"
}

func isPreparation(verb string) bool {
	return slices.Contains([]string{"install", "add", "pull", "build", "pip", "sync", "venv"}, verb)
}

// Command reads the words of a command for which IsInstallCommand holds.
func (r Reader) Command(words []string) ([]Server, diag.List) {
	if json, isJoined := strings.CutPrefix(words[1], "--add-mcp="); isJoined {
		return r.jsonArgument("", append([]string{json}, words[2:]...))
	}
	if words[1] == "--add-mcp" {
		return r.jsonArgument("", words[2:])
	}
	c := &addCommand{program: words[0], rest: words[3:]}
	if err := c.parse(); err != nil {
		return nil, diag.From(err)
	}
	name := cmp.Or(c.entry.get("name"), c.name)
	if len(c.command) > 0 && strings.HasPrefix(strings.TrimLeft(c.command[0], "' \t\r\n"), "{") {
		return r.jsonArgument(name, c.command)
	}
	if err := c.finish(); err != nil {
		return nil, diag.From(err)
	}
	server, problems := r.server(entry{name: name, value: c.entry.value()}, nil)
	return []Server{server}, append(problems, leftOut(name, c.ignored)...)
}

// jsonArgument reads the JSON that a command was given, and names its only server if there is a name.
func (r Reader) jsonArgument(name string, words []string) ([]Server, diag.List) {
	// Windows' cmd leaves single quotes in place, and splits what they hold. Flags may follow the JSON.
	text := strings.Trim(strings.Join(words, " "), "'")
	text = text[:strings.LastIndexByte(text, '}')+1]
	root, err := parseJSON(text)
	// For PowerShell, READMEs escape each quote once more.
	for _, escaped := range []string{`"""`, `\"`} {
		if plain, plainErr := parseJSON(strings.ReplaceAll(text, escaped, `"`)); err != nil && plainErr == nil {
			root, err = plain, nil
		}
	}
	if err != nil {
		return nil, diag.List{diag.Errorf(diag.InvalidJSON, "the command's JSON does not parse: %v", err).
			Next("copy the whole command, with the quotes round its JSON")}
	}
	servers, problems := r.servers(root)
	if len(servers) == 1 {
		servers[0].Name = cmp.Or(name, servers[0].Name)
	}
	return servers, problems
}
