// Command mcpsw keeps the MCP servers of AI coding clients in step with one manifest.
//
// A run is short, so the runtime need not follow a container's share of the processors, nor name its memory.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"cmp"
	"os"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/oauth"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/packages"
	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// command is a kong struct whose Run takes the *session.
type command struct {
	name, group, help string
	flags             interface {
		// Help gives the details and an example.
		Help() string
	}
}

// The groups, in the order of the help.
const (
	converging = "Converge:"
	editing    = "Edit the manifest:"
	signingIn  = "Sign in:"
	finding    = "Marketplaces:"
	inspecting = "Inspect:"
	launching  = "Run by clients:"
	other      = "Other:"
)

func commands() []command {
	return []command{
		{"plan", converging, "Show what apply would change.", &planCmd{}},
		{"apply", converging, "Make the clients' files match the manifest.", &applyCmd{}},
		{"destroy", converging, "Remove the entries that the manifest created.", &destroyCmd{}},
		{"rollback", converging, "Undo an apply.", &rollbackCmd{}},
		{"eject", converging, "Rewrite the entries that need mcpsw, so that they run without it.", &ejectCmd{}},
		{"lock", converging, "Fix the packages that servers run, with all their dependencies.", &lockCmd{}},

		{"init", editing, "Start a manifest from the servers that the clients have.", &initCmd{}},
		{"import", editing, "Take new servers and hand edits into the manifest.", &importCmd{}},
		{"add", editing, "Add a server from a command, URL, link, preset or pasted JSON.", &addCmd{}},
		{"remove", editing, "Remove servers from the manifest.", &removeCmd{}},
		{"tidy", editing, "Shorten the manifest: merge what it says twice.", &tidyCmd{}},
		{"forget", editing, "Stop managing servers, and leave their entries.", &forgetCmd{}},
		{"enable", editing, "Switch servers on.", &enableCmd{}},
		{"disable", editing, "Switch servers off.", &disableCmd{}},
		{"use", editing, "Choose the active profiles on this machine.", &useCmd{}},
		{"secret", editing, "Keep the values of secrets.", &secretCmd{}},
		{"fmt", editing, "Format the manifest.", &fmtCmd{}},

		{"login", signingIn, "Sign in to remote servers, once for all clients.", &loginCmd{}},
		{"logout", signingIn, "Revoke and delete sign-ins.", &logoutCmd{}},

		{"search", finding, "Look for servers.", &searchCmd{}},
		{"info", finding, "Show a listing, its options and their parameters.", &infoCmd{}},
		{"install", finding, "Add a server from a listing.", &installCmd{}},
		{"upgrade", finding, "Move servers to their latest versions, and show what changes.", &upgradeCmd{}},

		{"list", inspecting, "Show each server's state in each client.", &listCmd{}},
		{"clients", inspecting, "Show the clients, their files and what they can do.", &clientsCmd{}},
		{"validate", inspecting, "Check the manifest.", &validateCmd{}},
		{"doctor", inspecting, "Start each server, and see that it works.", &doctorCmd{}},
		{"tools", inspecting, "List each server's tools, and what they cost in tokens.", &toolsCmd{}},
		{"history", inspecting, "List past applies.", &historyCmd{}},

		{"exec", launching, "Resolve secrets, set directory and environment, and become a server.", &execCmd{}},
		{"bridge", launching, "Relay between a client on stdio and a server.", &bridgeCmd{}},

		{"completion", other, "Print a shell's completion script.", &completionCmd{}},
		{"version", other, "Print the version.", &versionCmd{}},
	}
}

func main() {
	os.Exit(run(os.Args[1:]))
}

// run returns the exit code.
func run(args []string) int {
	if len(args) > 0 && args[0] == oauth.RenewWord {
		return oauth.ServeRenewal(args)
	}
	if len(args) > 0 && args[0] == packages.InstallWord {
		return packages.ServeInstall(args, entryMachine())
	}
	if isEntry(args) {
		return runEntry(args, entryMachine())
	}
	paceCollector(args)
	parallel.MakeRoom()
	if len(args) > 0 && args[0] == completeCommand {
		return complete(args[1:])
	}
	ctx, flags, usageErr := parse(args)
	s, homeErr := newSession(flags, args)
	if err := cmp.Or(usageErr, homeErr); err != nil {
		return s.finish(err)
	}
	return s.finish(ctx.Run(s))
}
