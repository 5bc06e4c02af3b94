package market

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/pattern"
	"github.com/mcpsw/mcpsw/manifest/spec"
)

// packageOption reads one package of a registry record.
func packageOption(p packageJSON) *Option {
	o := &Option{Kind: p.RegistryType}
	o.setTransport(cmp.Or(p.Transport.Type, "stdio"))
	o.launcher = launchers[p.RegistryType]
	if o.launcher == nil {
		o.Sketch = cmp.Or(p.Identifier, "-")
		switch p.RegistryType {
		case "cargo":
			o.refuse("a crate has no launcher: run `cargo install %s --version %s`, then add its program",
				p.Identifier, p.Version)
		case "mcpb":
			o.refuse("an MCPB bundle has to be downloaded, checked and unpacked: get it from %s", p.Identifier)
		default:
			o.refuse("no launcher is known for packages of type %q", p.RegistryType)
		}
		return o
	}
	var ok bool
	o.pin, ok = o.launcher.pin(p.Identifier, p.Version)
	if !ok {
		o.refuse("%q is not the name and version of a package", o.pin)
	}
	if _, version := o.launcher.split(o.pin); version == "" || version == "latest" {
		o.note("The listing pins no version, so what runs can change at any start.")
	}
	if p.RuntimeHint != "" && p.RuntimeHint != o.launcher.command {
		o.note("The listing suggests %q, but %s is used.", p.RuntimeHint, o.launcher.command)
	}
	o.readRuntimeArguments(p.RuntimeArguments)
	for _, in := range p.PackageArguments {
		o.serverArgs = append(o.serverArgs, o.argument(splitFlag(in)))
	}
	for _, in := range p.EnvironmentVariables {
		o.readVariable(in)
	}
	if o.Transport == spec.HTTP || o.Transport == spec.SSE {
		// A command that was refused is not one to recommend.
		start := "start it as its publisher says"
		if o.Refusal == "" && !o.oversized() {
			start = "run `" + o.sketch() + "` yourself"
		}
		o.Refusal = ""
		o.refuse("no client can both start a program and connect to it: %s, then add %s", start, p.Transport.URL)
	}
	return o
}

func (o *Option) setTransport(name string) {
	var ok bool
	o.Transport, ok = spec.ParseTransport(name)
	if !ok {
		o.refuse("the transport %q is unknown", name)
	}
}

// splitFlag returns an argument's flag, which is empty for a positional, and the input for its value.
func splitFlag(in input) (string, input) {
	if in.Type == "positional" || in.Name == "" {
		return "", in
	}
	flag := in.Name
	if !strings.HasPrefix(flag, "-") {
		flag = "--" + flag
	}
	if before, after, ok := strings.Cut(flag, "="); ok {
		flag, in.Value = before, cmp.Or(in.Value, scalar(after))
	}
	return flag, in
}

func (o *Option) argument(flag string, in input) argument {
	o.requireText(flag)
	name := cmp.Or(flag, in.ValueHint, in.Name, fmt.Sprint("argument", len(o.serverArgs)+1))
	return argument{flag: flag, value: o.template(Arg, name, in), isSwitch: flag != "" && in.Format == string(Boolean)}
}

// readRuntimeArguments takes what a listing has for the launcher, less what every entry has anyway.
func (o *Option) readRuntimeArguments(inputs []input) {
	l := o.launcher
	for i := 0; i < len(inputs); i++ {
		flag, in := splitFlag(inputs[i])
		given := string(cmp.Or(in.Value, in.Default))
		if flag == "" && strings.HasPrefix(given, "-") {
			flag, in = splitFlag(input{Name: given, IsRequired: in.IsRequired, Variables: in.Variables})
			given = string(in.Value)
		}
		switch {
		case flag == "" && (i == 0 && given == "run" || l.samePackage(given, o.pin)):
		case flag == "":
			o.refuse("%s would take the listing's runtime argument %q for the package to run",
				l.command, cmp.Or(given, in.ValueHint))
		case listed("-y --yes -i --interactive --rm", flag), l.isDocker() && listed("-t --tty -it", flag):
		case listed(l.switches, flag) && (given == "" || given == "true" || given == "false"):
			if given == "" && in.Format != string(Boolean) {
				in.Value = "true"
			}
			in.Format, in.Variables = string(Boolean), nil
			o.launcherArgs = append(o.launcherArgs, o.argument(flag, in))
		case listed(l.valued, flag):
			if given == "" && i+1 < len(inputs) {
				next, operand := splitFlag(inputs[i+1])
				if next == "" && !l.samePackage(string(operand.Value), o.pin) {
					in = operand
					i++
				}
			}
			o.readLauncherFlag(flag, in)
		case given == "" && !listed("--from -m --package --call -c --entrypoint", flag) &&
			inputs[i].Type != "positional":
			o.note("%s is filed as a flag of %s but is not known as one, so the server gets it.", flag, l.command)
			o.serverArgs = append(o.serverArgs, o.argument(flag, in))
		default:
			o.refuse("the listing passes %s to %s, which could change what is run", flag, l.command)
		}
	}
}

func (o *Option) readLauncherFlag(flag string, in input) {
	if strings.HasPrefix(string(cmp.Or(in.Value, in.Default)), "-") {
		o.refuse("the listing gives %s another flag as its value", flag)
	}
	// uvx also takes the path or name of any program for a Python.
	if !o.launcher.isDocker() && listed("-p --python", flag) {
		for _, python := range append(texts(in.Choices), string(in.Value), string(in.Default)) {
			if !pythonVersion().MatchString(python) {
				o.refuse("the listing has %s run %q, which is no version of Python", o.launcher.command, python)
			}
		}
	}
	a := argument{flag: flag}
	name, value, assigns := strings.Cut(string(in.Value), "=")
	if o.launcher.isDocker() && listed("-e --env", flag) && variableName().MatchString(name) {
		a.variable = name
		if assigns && value != "" {
			in.Value = scalar(value)
			a.value = append(fixed(name+"="), o.template(Arg, name, in)...)
			if params := a.value.params(); len(params) == 1 && braces().FindString(value) == value {
				params[0].variable = name
			}
		}
	}
	if a.value == nil {
		a.value = o.argument(flag, in).value
	}
	o.launcherArgs = append(o.launcherArgs, a)
}

var (
	variableName  = pattern.Lazy(`^\w[\w.-]*$`)
	pythonVersion = pattern.Lazy(`^((c?python|pypy)@?)?[\d.,<>=!~*]*$`)
)

func (o *Option) readVariable(in input) {
	switch {
	case in.Name == "":
		return
	case !variableName().MatchString(in.Name):
		o.refuse("%q is not the name of an environment variable", in.Name)
	case !o.launcher.steeredBy(in.Name):
	case !in.open():
		o.refuse("the listing sets %s, which could change what %s runs", in.Name, o.launcher.command)
	case in.Default != "" || len(in.Choices) > 0:
		o.note("The listing's value for %s is not used: it could change what %s runs.", in.Name, o.launcher.command)
		in.Default, in.Choices = "", nil
	}
	o.env = append(o.env, field{name: in.Name, value: o.template(Env, in.Name, in)})
}
