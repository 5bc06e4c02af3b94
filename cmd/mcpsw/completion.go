package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/view"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/workspace"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// completeCommand is what the shells call, with the words up to the one that is being typed.
const completeCommand = "__complete"

// Each script falls back on file names when mcpsw offers nothing.
var completionScripts = map[string]string{
	"bash": `_mcpsw() {
  local IFS=$'\n'
  COMPREPLY=($(mcpsw __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _mcpsw mcpsw`,
	"zsh": `#compdef mcpsw
_mcpsw() {
  local -a found
  found=(${(f)"$(mcpsw __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _mcpsw ]]; then _mcpsw; else compdef _mcpsw mcpsw; fi`,
	"fish": `function __mcpsw
  set -l current (commandline -ct)
  set -l found (mcpsw __complete (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\n' $found; else; __fish_complete_path "$current"; end
end
complete -c mcpsw -f -a '(__mcpsw)'`,
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Example, for the shell's start-up file:

	eval "$(mcpsw completion bash)"
	eval "$(mcpsw completion zsh)"
	mcpsw completion fish | source`
}

type completionResult struct {
	Script string `json:"script"`
}

//nolint:unparam // The parser calls it.
func (c *completionCmd) Run(s *session) error {
	s.Result(completionResult{Script: completionScripts[c.Shell]})
	for line := range strings.SplitSeq(completionScripts[c.Shell], "\n") {
		s.Out.Verbatim(view.Plain, line)
	}
	return nil
}

// complete prints what the last word could be.
func complete(words []string) int {
	settled, current := splitLast(words)
	if slices.Contains(settled, "--") {
		return 0
	}
	// The parser stops at a flag that lacks its value, and keeps what it has understood until there.
	ctx, _ := kong.Trace(newParser(&globalFlags{}, settled), settled)
	flags := globalFlags{File: stringFlag(ctx, "file"), Home: stringFlag(ctx, "home")}
	s, _ := newSession(flags, words) // Without a home there is only less to offer.
	for _, candidate := range s.candidates(ctx, current.typed) {
		// A stranger's manifest must not get a shell's syntax onto the command line.
		harmless := spec.ValidID(strings.TrimPrefix(candidate, "--"))
		if harmless && strings.HasPrefix(candidate, current.typed) {
			s.Out.Verbatim(view.Plain, current.before+candidate)
		}
	}
	return s.finish(nil)
}

// partial is the word that is being typed: what is settled, such as "--client=codex,", and the rest.
type partial struct{ before, typed string }

// splitLast separates the word that is being typed from those before it. A flag that is joined to it counts as one
// of those.
func splitLast(words []string) ([]string, partial) {
	if len(words) == 0 {
		return nil, partial{}
	}
	last := words[len(words)-1]
	// Bash makes an equals sign a word of its own.
	settled := slices.DeleteFunc(slices.Clone(words[:len(words)-1]), func(word string) bool { return word == "=" })
	if last == "=" {
		return settled, partial{}
	}
	if flag, _, joined := strings.Cut(last, "="); joined {
		settled = append(settled, flag)
	}
	cut := strings.LastIndexAny(last, "=,") + 1
	return settled, partial{before: last[:cut], typed: last[cut:]}
}

func stringFlag(ctx *kong.Context, name string) string {
	for _, flag := range ctx.Flags() {
		if flag.Name == name {
			value, _ := ctx.FlagValue(flag).(string)
			return value
		}
	}
	return ""
}

func (s *session) candidates(ctx *kong.Context, typed string) (names []string) {
	if flag := flagAwaitingValue(ctx); flag != nil {
		return s.valuesOf(flag.Value)
	}
	command := cmp.Or(ctx.Selected(), ctx.Model.Node)
	if strings.HasPrefix(typed, "-") {
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			names = append(names, "--"+flag.Name)
		}
		return names
	}
	for _, argument := range command.Positional {
		given := slices.ContainsFunc(ctx.Path, func(step *kong.Path) bool { return step.Positional == argument })
		if !given || argument.IsCumulative() {
			return s.valuesOf(argument)
		}
	}
	for _, child := range command.Children {
		names = append(names, child.Name)
	}
	return names
}

func flagAwaitingValue(ctx *kong.Context) *kong.Flag {
	if len(ctx.Args) == 0 {
		return nil
	}
	last := ctx.Args[len(ctx.Args)-1]
	for _, flag := range ctx.Flags() {
		if !flag.IsBool() && (last == "--"+flag.Name || last == "-"+string(flag.Short)) {
			return flag
		}
	}
	return nil
}

// valuesOf knows a flag or an argument by its name.
func (s *session) valuesOf(v *kong.Value) (values []string) {
	if v.Enum != "" {
		return v.EnumSlice()
	}
	w := workspace.Glance(s.options(manifestFlags{}))
	switch v.Name {
	case "client", "exclude":
		return slices.Concat(w.BuiltInClients(), w.OwnClients())
	case "server", "id":
		for _, server := range w.Manifest.Servers {
			values = append(values, server.ID)
		}
	case "profile":
		return w.Manifest.KnownProfiles
	case "secret":
		return slices.Sorted(maps.Keys(w.Manifest.Secrets))
	}
	return values
}
