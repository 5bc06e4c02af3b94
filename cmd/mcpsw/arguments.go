package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpsw/mcpsw/manifest/credential"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

const description = "One manifest for the MCP servers of all your AI coding clients. Start with `mcpsw init`."

// newParser returns a parser for a command line.
// Building a command's grammar takes time, so a line that starts with a command gets only that one.
func newParser(flags *globalFlags, args []string) *kong.Kong {
	list := commands()
	for _, c := range list {
		if len(args) > 0 && args[0] == c.name {
			list = []command{c}
		}
	}
	options := []kong.Option{
		kong.Name("mcpsw"),
		kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}
	for _, c := range list {
		options = append(options, kong.DynamicCommand(c.name, c.help, c.group, c.flags))
	}
	return kong.Must(flags, options...)
}

// parse reads a command line. After an error, the flags still say whether to report it as JSON.
func parse(typed []string) (*kong.Context, globalFlags, error) {
	var flags globalFlags
	args := withInstallCommandApart(withUsualCommand(typed))
	parser := newParser(&flags, args)
	args = withLongFlags(args, parser.Model.Node)
	ctx, err := parser.Parse(args)
	if err != nil {
		flags.JSON = slices.Contains(args, "--json")
		return nil, flags, usageError(err, args)
	}
	return ctx, flags, nil
}

// withUsualCommand takes the other ways in which people ask for help or the version.
func withUsualCommand(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return slices.Concat(args[1:], []string{"--help"})
	case slices.Contains([]string{"--version", "-version", "-v", "-V"}, args[0]):
		return slices.Concat([]string{"version"}, args[1:])
	default:
		return args
	}
}

// withLongFlags gives Terraform's spellings, such as -out=FILE, their second dash.
func withLongFlags(args []string, grammar *kong.Node) []string {
	isLong := map[string]bool{}
	for _, node := range append(grammar.Leaves(false), grammar) {
		for _, flag := range node.Flags {
			for _, name := range append([]string{flag.Name}, flag.Aliases...) {
				isLong["-"+name] = true
			}
		}
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if name, _, _ := strings.Cut(args[i], "="); isLong[name] {
			args[i] = "-" + args[i]
		}
	}
	return args
}

// usageError is kong's message, which quotes what was typed, less any credential.
func usageError(err error, args []string) error {
	command := "mcpsw"
	if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context.Selected() != nil {
		command += " " + failure.Context.Selected().Path()
	}
	if typed, isWord := strings.CutPrefix(err.Error(), "unexpected argument "); isWord && command == "mcpsw" {
		typed, _, _ = strings.Cut(typed, ", did you mean")
		return unknownCommand(typed)
	}
	next := "see `" + command + " --help`"
	if command == "mcpsw add" && !slices.Contains(args, "--") {
		next = "a command with flags of its own goes after --, as in `mcpsw add ID -- npx -y PACKAGE`; " + next
	}
	if command == "mcpsw apply" && slices.Contains(args, "--dry-run") {
		next = "`mcpsw plan` shows what apply would change"
	}
	return diag.Errorf(diag.Usage, "%s", credential.MaskLine(strings.TrimSpace(err.Error()))).Next("%s", next)
}

// unknownCommand also knows what other tools call some commands, where no spelling is near.
func unknownCommand(typed string) error {
	elsewhere := map[string]string{
		"status": "list", "ls": "list", "sync": "apply", "diff": "plan", "update": "upgrade", "undo": "rollback",
		"rm": "remove", "delete": "remove", "uninstall": "remove", "test": "doctor", "check": "doctor", "auth": "login",
	}
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	next := "see `mcpsw --help`"
	if guess := diag.Suggest(cmp.Or(elsewhere[typed], typed), names, ""); guess != "" {
		next = guess + " Or " + next
	}
	return diag.Errorf(diag.Usage, "there is no command %q", credential.MaskLine(typed)).Next("%s", next)
}
