package paste

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/manifest/spec"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// synonyms are the spellings of some keys of a connection. The first is the one that normalised gives it.
// Those of env and headers come from the clients.
var synonyms = [][]string{
	{"type", "transport", "transportType"},
	{"command", "cmd"},
	{"cwd", "working_directory", "workingDirectory"},
	{"url", "serverUrl", "server_url", "httpUrl", "uri", "baseUrl"},
	{"env_vars", "env_keys"},
	{"bearer_token_env_var", "bearerTokenEnvVar"},
}

// maxKeys is more than any entry has. Taking a map apart key by key takes quadratic time.
const maxKeys = 200

func isServer(v tree.Value) bool {
	v = normalised(v)
	return v.Get("command").Kind == tree.String || v.Get("url").Kind == tree.String
}

// normalised opens the envelopes round a connection, and spells its keys in one way.
func normalised(v tree.Value) tree.Value {
	// Without a name beside it, a key called config is more likely a server of that name.
	if nameIn(v) != "" && isServer(v.Get("config")) {
		v = unwrapped(v, "config")
	}
	for _, envelope := range []string{"server", "transport", "requestOptions"} {
		v = unwrapped(v, envelope)
	}
	if v.Get("command").Kind == tree.Map {
		v = renamed(unwrapped(v, "command"), "path", "command")
	}
	isStreamable := v.Get("httpUrl").Exists()
	for _, names := range synonyms {
		for _, name := range names[1:] {
			v = renamed(v, name, names[0])
		}
	}
	for _, c := range clients.Widespread() {
		v = renamedAll(v, c.Dialect.EnvKeys(), "env")
		v = renamedAll(v, c.Dialect.HeaderKeys(), "headers")
	}
	return with(withArgumentsApart(v), "type", transportOf(v, isStreamable))
}

func with(v tree.Value, key string, value tree.Value) tree.Value { return v.With([]string{key}, value) }

func without(v tree.Value, keys ...string) tree.Value {
	isNamed := func(m tree.Member) bool { return slices.Contains(keys, m.Key) }
	return tree.MapOf(lists.Drop(v.Members, isNamed)...)
}

func renamed(v tree.Value, from, to string) tree.Value {
	if !v.Get(from).Exists() {
		return v
	}
	return with(without(v, from), to, v.Get(from))
}

func renamedAll(v tree.Value, keys []adapters.Key, to string) tree.Value {
	for _, key := range keys {
		if len(key) == 1 && key[0] != to {
			v = renamed(v, key[0], to)
		}
	}
	return v
}

// unwrapped puts the members of the map under a key in the place of that key.
func unwrapped(v tree.Value, key string) tree.Value {
	inner := v.Get(key)
	if inner.Kind != tree.Map || len(inner.Members) > maxKeys {
		return v
	}
	v = without(v, key)
	for _, m := range inner.Members {
		v = with(v, m.Key, m.Value)
	}
	return v
}

// withArgumentsApart splits a command that is a list, or a whole command line as in Cursor's links.
func withArgumentsApart(v tree.Value) tree.Value {
	command, args := v.Get("command"), v.Get("args")
	words := command.Items
	if command.Kind == tree.String {
		words = tree.Strs(CommandLine(command.Text)).Items
	}
	// Arguments that are no list stay as they are, to be refused.
	canJoin := args.Kind == tree.List || args.Kind == tree.Null || !args.Exists()
	if len(words) == 0 || !canJoin {
		return v
	}
	return with(with(v, "command", words[0]), "args", tree.ListOf(slices.Concat(words[1:], args.Items)...))
}

// transportOf returns the entry's type in the manifest's spelling, an unknown type as it is, or nothing.
func transportOf(v tree.Value, isStreamable bool) tree.Value {
	written := v.Get("type")
	if transport, known := spec.ParseTransport(written.Text); known {
		return tree.Str(string(transport))
	}
	switch {
	case written.Exists() && written.Text != "local" && written.Text != "remote":
		return written
	case adapters.LooksLikeSSE(v.Get("url").Text) && !isStreamable:
		return tree.Str(string(spec.SSE))
	default:
		return tree.Value{}
	}
}

// CommandLine splits a command that has its arguments in it. A path is left whole, since it may hold a space.
func CommandLine(command string) []string {
	program, _, hasSpace := strings.Cut(command, " ")
	if hasSpace && program != "" && !strings.ContainsAny(program, `/\`) {
		return adapters.Words(command)
	}
	return []string{command}
}

// Program returns the server that typed words start. As in a shell, assignments before the program are its variables.
func Program(words []string) spec.Server {
	server := spec.Server{Transport: spec.Stdio}
	for len(words) > 1 && isAssignment(words[0]) {
		name, value, _ := strings.Cut(words[0], "=")
		server.Env = server.Env.Set(spec.Env, spec.Pair{Name: name, Value: spec.Literal(value)})
		words = words[1:]
	}
	texts := spec.Literals(words...)
	server.Command, server.Args = texts[0], texts[1:]
	return server
}
