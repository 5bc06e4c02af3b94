package tidy

import (
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/draft"
	"github.com/mcpsw/mcpsw/manifest/launcher"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// overrides drops what client blocks merely repeat or spell in another way.
func (t *tidier) overrides() []proposal {
	var proposals []proposal
	for _, server := range t.servers() {
		shape := draft.ShapeOf(server)
		if len(shape.Clients) == 0 {
			continue
		}
		proposals = append(proposals, proposal{
			summary: "Drop what the client blocks of " + server.ID + " repeat",
			reason:  "They say what the server's own block says, but for -y or @latest. The same server runs.",
			patch:   t.reshaped(server, inOneSpelling(shape)),
		})
	}
	return proposals
}

// inOneSpelling gives the base's command line to each client that has it in another spelling.
// That is one with -y if there is any, since without it npx may wait for an answer.
func inOneSpelling(shape draft.Shape) draft.Shape {
	base := shape.Base.Server
	isAlike := func(server spec.Server) bool { return draft.SameProgram(normalized(server), normalized(base)) }
	chosen := base
	for _, wanted := range shape.Clients {
		if isAlike(wanted.Server) && !hasYesFlag(chosen) && hasYesFlag(wanted.Server) {
			chosen = wanted.Server
		}
	}
	return shape.Map(func(server spec.Server) spec.Server {
		if isAlike(server) {
			server.Args = chosen.Args
		}
		return server
	})
}

// normalized returns a server without the words that do not change what runs: -y, and the tag that is the default.
func normalized(server spec.Server) spec.Server {
	line, err := launcher.Read(server)
	if err != nil || len(line.Args) > len(server.Args) {
		return server
	}
	own := launcherWords(server, line)
	var args []spec.Text
	for i, word := range own {
		text, isPlain := word.Plain()
		switch {
		case !isPlain:
			args = append(args, word)
		case line.Kind == launcher.NPM && isYesFlag(word):
		case line.Kind != launcher.Image:
			args = append(args, spec.Literal(strings.TrimSuffix(text, "@latest")))
		case i == len(own)-1:
			args = append(args, spec.Literal(strings.TrimSuffix(text, ":latest")))
		default:
			args = append(args, word)
		}
	}
	server.Args = append(args, line.Args...)
	return server
}

// launcherWords returns the arguments that are not the server's own.
func launcherWords(server spec.Server, line launcher.Line) []spec.Text {
	return server.Args[:max(0, len(server.Args)-len(line.Args))]
}

func hasYesFlag(server spec.Server) bool {
	line, err := launcher.Read(server)
	return err == nil && line.Kind == launcher.NPM && slices.ContainsFunc(launcherWords(server, line), isYesFlag)
}

func isYesFlag(word spec.Text) bool { return word.String() == "-y" || word.String() == "--yes" }
