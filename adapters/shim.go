package adapters

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// shims are batch files on Windows, which a client cannot start unless it goes through a shell.
var shims = []string{"npx", "npm", "pnpm", "pnpx", "yarn", "bunx", "corepack", "dnx"}

func isShim(command spec.Text) bool {
	return len(command) == 1 && slices.Contains(shims, strings.ToLower(command[0].Text))
}

// wrapShim puts cmd /c before the command. It fails if cmd might take an argument for its own syntax.
func wrapShim(s spec.Server) (spec.Server, bool) {
	unsafe := func(part spec.Part) bool {
		return part.Ref != nil || strings.ContainsAny(part.Text, "&|<>^%!\"\r\n")
	}
	for _, arg := range s.Args {
		if slices.ContainsFunc(arg, unsafe) {
			return s, false
		}
	}
	s.Args = slices.Concat([]spec.Text{spec.Literal("/c"), s.Command}, s.Args)
	s.Command = spec.Literal("cmd")
	return s, true
}

func unwrapShim(command spec.Text, args []spec.Text) (spec.Text, []spec.Text) {
	if len(args) < 2 || !isShim(args[1]) || !strings.EqualFold(args[0].String(), "/c") {
		return command, args
	}
	if strings.TrimSuffix(strings.ToLower(command.String()), ".exe") != "cmd" {
		return command, args
	}
	return args[1], args[2:]
}

// ProgramOf returns the command without its directory or .exe, in lower case.
func ProgramOf(s spec.Server) string {
	command := s.Command.String()
	name := command[strings.LastIndexAny(command, `/\`)+1:]
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}
