package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// reader fills a line from its words.
type reader struct {
	syntax *syntax
	line   Line
	// next is the place of the first word that was not read.
	next int
	// added are the packages that follow the server's own.
	added []Package
}

func (r *reader) read() error {
	ended, err := r.readFlags()
	if err != nil {
		return err
	}
	if r.next == len(r.line.words) {
		return errors.New("it names nothing to run")
	}
	if err := r.readOperand(); err != nil {
		return err
	}
	if r.line.Tool == NpmExec && !ended {
		// npm exec takes flags for its own until it meets --, wherever they stand.
		err = r.readArgsOfNpmExec()
	}
	r.line.Args = append(r.line.Args, r.line.words[r.next:]...)
	r.line.Packages = append(r.line.Packages, r.added...)
	slices.Sort(r.line.Options)
	return err
}

// readFlags reads up to the first word that is no flag, and reports whether -- stood before it.
func (r *reader) readFlags() (ended bool, err error) {
	for r.next < len(r.line.words) {
		word := r.line.words[r.next].String()
		if word == "--" {
			r.next++
			return true, nil
		}
		if !strings.HasPrefix(word, "-") {
			break
		}
		if err := r.readFlag(); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (r *reader) readFlag() error {
	name, value, joined := splitFlag(r.line.words[r.next])
	r.next++
	flag, known := r.syntax.flag(name)
	if !known && r.line.Kind == Image {
		flag, joined, known = r.containerFlag(name, joined)
	}
	switch {
	case !known:
		return fmt.Errorf("mcpsw does not know what %s does to %s", shown(name), r.line.Tool)
	case !flag.valued && joined && r.line.Kind != Image && value.String() != "true":
		return fmt.Errorf("mcpsw does not know what a value does to %s", name)
	case !flag.valued:
		value = nil
	case !joined && r.next == len(r.line.words):
		return fmt.Errorf("%s has no value", name)
	case !joined:
		value = r.line.words[r.next]
		r.next++
	}
	if name == "--pull" && value.String() == "never" {
		return errors.New("--pull never runs an image of this machine")
	}
	return r.note(cmp.Or(flag.as, name), flag, value)
}

// containerFlag understands any --flag=value, and short flags that are run together, such as -it or -eNAME.
func (r *reader) containerFlag(name string, joined bool) (flag flags, hasValue, known bool) {
	if strings.HasPrefix(name, "--") {
		return flags{valued: true}, joined, joined
	}
	for i := 1; i < len(name); i++ {
		flag, known = r.syntax.flag("-" + name[i:i+1])
		if !known || flag.valued {
			return flag, joined || i < len(name)-1, known
		}
	}
	return flag, joined, known
}

// note puts a flag that was just read into the line.
func (r *reader) note(name string, flag flags, value spec.Text) error {
	text, plain := value.Plain()
	// An interpreter's path is this machine's own affair.
	isPath := name == "--python" && (!plain || strings.ContainsAny(text, `/\`))
	switch {
	case flag.role == ignored:
	case value.HasRaw():
		return fmt.Errorf("the value of %s is left to the client", name)
	case flag.role == setting || isPath:
		r.line.Settings = append(r.line.Settings, spec.Pair{Name: name, Value: value})
	case !plain:
		return fmt.Errorf("the value of %s is known only as the server starts", name)
	case flag.role == option:
		r.line.Options = append(r.line.Options, strings.TrimSuffix(name+"="+text, "="))
	case flag.role == namesPackage:
		return r.add(&r.line.Packages, text)
	default:
		return r.add(&r.added, splitRequirements(text)...)
	}
	return nil
}

// add reads packages that end the word before the next, with commas between them.
func (r *reader) add(to *[]Package, texts ...string) error {
	word := r.next - 1
	offset := len(r.line.words[word].String()) - len(strings.Join(texts, ","))
	for _, text := range texts {
		written := strings.TrimSpace(text)
		p, err := Parse(r.line.Kind, written)
		if err != nil {
			return err
		}
		p.word, p.offset = word, offset+strings.Index(text, written)
		*to = append(*to, p)
		offset += len(text) + len(",")
	}
	return nil
}

// readOperand reads the word that names the package or, if a flag has done that, the command.
func (r *reader) readOperand() error {
	word, plain := r.line.words[r.next].Plain()
	r.next++
	switch {
	case !plain:
		return errors.New("what it runs is known only as the server starts")
	case len(r.line.Packages) > 0 && !commandName().MatchString(word):
		return fmt.Errorf("%s is not the name of a command", shown(word))
	case len(r.line.Packages) > 0 && r.line.Kind == NPM && word == "node":
		return errors.New("it runs node itself, and no command of a package")
	case len(r.line.Packages) > 0:
		r.line.Program = word
		return nil
	}
	if err := r.add(&r.line.Packages, word); err != nil {
		return err
	}
	if r.line.Kind == PyPI && pythonName().MatchString(r.line.Packages[0].Name) {
		return errors.New("it runs Python itself, and no package")
	}
	if r.line.Kind == PyPI {
		r.line.Program = r.line.Packages[0].command
	}
	return nil
}

func (r *reader) readArgsOfNpmExec() error {
	for r.next < len(r.line.words) {
		packages := len(r.line.Packages)
		ended, err := r.readFlags()
		switch {
		case err != nil:
			return err
		case len(r.line.Packages) > packages:
			return errors.New("--package follows the command")
		case ended || r.next == len(r.line.words):
			return nil
		}
		r.line.Args = append(r.line.Args, r.line.words[r.next])
		r.next++
	}
	return nil
}

// splitFlag cuts a word at the = in its literal start.
func splitFlag(word spec.Text) (name string, value spec.Text, joined bool) {
	name, rest, joined := strings.Cut(word[0].Text, "=")
	if word[0].Raw {
		return word.String(), nil, false
	}
	return name, spec.Literal(rest).Append(word[1:]...), joined || len(word) > 1
}

// splitRequirements cuts a list at its commas, but not at those among extras or between the bounds of a range.
func splitRequirements(list string) []string {
	var requirements []string
	for piece := range strings.SplitSeq(list, ",") {
		last := len(requirements) - 1
		inExtras := last >= 0 && strings.Count(requirements[last], "[") > strings.Count(requirements[last], "]")
		isBound := last >= 0 && strings.IndexAny(strings.TrimSpace(piece), "<>=!~") == 0
		if inExtras || isBound {
			requirements[last] += "," + piece
		} else {
			requirements = append(requirements, piece)
		}
	}
	return requirements
}

// shown quotes a word for a message, unless it could hold a credential.
func shown(word string) string {
	if !harmlessWord().MatchString(word) {
		return "one of the arguments"
	}
	return fmt.Sprintf("%q", word)
}
