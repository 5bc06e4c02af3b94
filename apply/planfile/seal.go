package planfile

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/stored"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/host"
	"github.com/mcpsw/mcpsw/manifest/tree"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/mask"
)

// sealedFile is a saved plan whose fingerprints would let a reader try guesses at a password. They are encrypted with
// a key that stays on this machine.
type sealedFile struct {
	stored.Header
	Kind kind `json:"kind"`
	// Changes are for a reader. They cannot be altered without breaking the seal.
	Changes []shownChange `json:"changes"`
	// Sealed is an openFile.
	Sealed []byte `json:"sealed"`
}

type shownChange struct {
	Client string     `json:"client"`
	File   string     `json:"file"`
	Server string     `json:"server"`
	Action string     `json:"action"`
	Edits  []leafEdit `json:"edits,omitempty"`
}

// keyFile is plan-key.json, in the state directory.
type keyFile struct {
	stored.Header
	Key []byte `json:"key"`
}

const keySize = 32

// masksAny reports whether any fingerprint of the plan covers a value that the views hide.
func masksAny(p *plan.Plan) bool {
	for i := range p.Steps {
		s := &p.Steps[i]
		if s.Idle() {
			continue
		}
		before, after := mask.Step(s)
		if !before.Equal(s.Before) || !after.Equal(s.After) || s.Was != nil && s.Was.Sensitive != nil {
			return true
		}
	}
	return false
}

// withholdsAny reports whether a fingerprint stands for a value in any edit.
func (f openFile) withholdsAny() bool {
	withholds := func(edit leafEdit) bool { return len(edit.Value) > 0 && !conceal(edit.Value[0]).Equal(edit.Value[0]) }
	return slices.ContainsFunc(f.Changes, func(c change) bool { return slices.ContainsFunc(c.Edits, withholds) })
}

// shown returns the changes to entries without any fingerprint.
func (f openFile) shown() []shownChange {
	var shown []shownChange
	changes := f.Changes
	for _, group := range f.Maps {
		for i, step := range group.Steps {
			if step.Action == "" {
				continue
			}
			shown = append(shown, shownChange{
				Client: group.Client,
				File:   group.File,
				Server: cmp.Or(step.Server, step.Name),
				Action: step.Action,
				Edits:  concealAll(changes[i].Edits),
			})
		}
		changes = changes[len(group.Steps):]
	}
	return shown
}

func concealAll(edits []leafEdit) []leafEdit {
	concealed := slices.Clone(edits)
	for i, edit := range edits {
		if len(edit.Value) > 0 {
			concealed[i].Value = []tree.Value{conceal(edit.Value[0])}
		}
	}
	return concealed
}

func seal(open openFile, machine host.Machine) ([]byte, error) {
	if err := ensureKey(machine); err != nil {
		return nil, err
	}
	aead, err := readKey(machine)
	if err != nil {
		return nil, err
	}
	file := sealedFile{Header: stored.Current, Kind: sealedKind, Changes: open.shown()}
	file.Sealed = aead.Seal(nil, nil, stored.Encode(open), file.visible())
	return stored.Encode(file), nil
}

func unseal(path string, data []byte, machine host.Machine) ([]byte, error) {
	var file sealedFile
	if err := stored.Decode(path, data, &file); err != nil {
		return nil, err
	}
	const message = "the plan involves a secret, and was saved on another machine or altered since"
	foreign := diag.Errorf(diag.StalePlan, message).
		In(path).Next("plan again here")
	if !disk.Exists(keyPath(machine)) {
		return nil, foreign
	}
	aead, err := readKey(machine)
	if err != nil {
		return nil, err
	}
	open, err := aead.Open(nil, nil, file.Sealed, file.visible())
	if err != nil {
		return nil, foreign
	}
	return open, nil
}

func (f sealedFile) visible() []byte {
	data, _ := json.Marshal(f.Changes) // the stored types always encode
	return data
}

func keyPath(machine host.Machine) string { return filepath.Join(machine.StateDir(), "plan-key.json") }

func ensureKey(machine host.Machine) error {
	path := keyPath(machine)
	if disk.Exists(path) {
		return nil
	}
	file := keyFile{Header: stored.Current, Key: make([]byte, keySize)}
	_, _ = rand.Read(file.Key) // it never fails
	err := atomicfile.Write(atomicfile.Content{Path: path, Data: stored.Encode(file), Private: true, New: true})
	if disk.Exists(path) {
		return nil // another run may have got there first
	}
	return err
}

func readKey(machine host.Machine) (cipher.AEAD, error) {
	var file keyFile
	if _, err := stored.Load(keyPath(machine), &file); err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(file.Key)
	if err != nil {
		return nil, stored.Damaged(keyPath(machine), errors.New("it holds no key"))
	}
	return cipher.NewGCMWithRandomNonce(block)
}
