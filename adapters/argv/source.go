package argv

import (
	"cmp"
	"strings"

	"github.com/mcpsw/mcpsw/manifest/spec"
)

// labelledSecret is a secret that a --secret flag declares, and that @[secret:LABEL] stands for.
type labelledSecret struct {
	label string
	ref   *spec.Ref
}

// labelSecrets gives a label of its own to each reference that a placeholder alone cannot spell.
func labelSecrets(refs []*spec.Ref) []labelledSecret {
	var secrets []labelledSecret
	taken := map[string]bool{}
	for _, ref := range refs {
		if ref.Kind == spec.Directory || ref.Kind == spec.FromEnv && ref.Default == nil {
			continue
		}
		// In format 1 the label of a dotenv secret is its key, so the key is the label wherever it is free.
		label := cmp.Or(ref.Key, ref.Name, ref.Env, "secret")
		if taken[label] {
			label = cmp.Or(ref.Name, label)
		}
		label = spec.FreeName(label, "_", func(name string) bool { return taken[name] })
		taken[label] = true
		secrets = append(secrets, labelledSecret{label: label, ref: ref})
	}
	return secrets
}

// format returns the first format that can spell the secret's source.
func (s labelledSecret) format() format {
	if s.ref.Kind == spec.FromEnv || s.needsKey() {
		return format2
	}
	return format1
}

func (s labelledSecret) needsKey() bool {
	return s.ref.Kind == spec.FromDotenv && s.ref.Key != s.label
}

// source spells the value of --secret: the label, and where the secret is kept.
func (s labelledSecret) source() []piece {
	start := encodeName(s.label) + "="
	switch {
	case s.ref.Kind == spec.FromFile:
		return []piece{syntax(start + "file:"), literal(s.ref.Path)}
	case s.needsKey():
		return []piece{syntax(start + "dotenv."), {text: s.ref.Key, reserved: ":"}, syntax(":"), literal(s.ref.Path)}
	case s.ref.Kind == spec.FromDotenv:
		return []piece{syntax(start + "dotenv:"), literal(s.ref.Path)}
	case s.ref.Kind == spec.FromEnv:
		return []piece{syntax(start + "env:"), {text: s.ref.Env, reserved: ":"}, syntax(":-"), literal(*s.ref.Default)}
	}
	var pieces []piece
	separator := start + "command:"
	for _, word := range s.ref.Command {
		pieces = append(pieces, syntax(separator), piece{text: word, reserved: " "})
		separator = " "
	}
	return pieces
}

// parseSource is the reverse of source. The secret's Name is its label.
func parseSource(text string) (*spec.Ref, bool) {
	label, source, _ := strings.Cut(text, "=")
	kind, value, _ := strings.Cut(source, ":")
	key, hasKey := strings.CutPrefix(kind, "dotenv.")
	secret := &spec.Ref{Name: decodeName(label)}
	switch {
	case value == "":
		return nil, false
	case kind == "file":
		secret.Kind = spec.FromFile
		secret.Path = Unescape(value)
	case kind == "dotenv" || hasKey && key != "":
		secret.Kind = spec.FromDotenv
		secret.Path = Unescape(value)
		secret.Key = secret.Name
		if hasKey {
			secret.Key = Unescape(key)
		}
	case kind == "command":
		secret.Kind = spec.FromCommand
		for word := range strings.SplitSeq(value, " ") {
			secret.Command = append(secret.Command, Unescape(word))
		}
	case kind == "env":
		variable, fallback, hasDefault := strings.Cut(value, ":-")
		if !hasDefault || variable == "" {
			return nil, false
		}
		secret.Kind = spec.FromEnv
		secret.Env = Unescape(variable)
		secret.Default = new(Unescape(fallback))
	default:
		return nil, false
	}
	return secret, true
}

// NamesSource reports whether a flag's value says where a secret is kept, and so is no secret itself.
func NamesSource(flag, value string) bool {
	if flag != secretFlag.name {
		return false
	}
	_, ok := parseSource(value)
	return ok
}
