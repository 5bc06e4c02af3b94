package view

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// jsonDocument is what --json prints: one object with the fields of all its parts.
type jsonDocument struct {
	manifest string
	// result is the command's own struct, or nil.
	result any
	plan   planResult
}

// planResult is the part of a command that showed a plan, and perhaps applied it.
type planResult struct {
	Changes  []Change  `json:"changes,omitzero"`
	Installs []Install `json:"installs,omitzero"`
	Restart  []string  `json:"restart,omitzero"`
	Unserved []string  `json:"unserved_clients,omitempty"`
}

// Result gives --json the command's result: a struct with a tagged field for each key.
// A later call replaces it.
func (c *Console) Result(result any) {
	c.document.result = result
}

// EditResult is Result for a command that has saved the manifest with that identity.
func (c *Console) EditResult(manifest string, result any) {
	c.document.manifest = manifest
	c.document.result = result
}

func (d jsonDocument) write(w io.Writer, diagnostics diag.List) error {
	// A command that ended before it had a result still has a list of changes.
	if d.result == nil && d.plan.Changes == nil {
		d.plan.Changes = []Change{}
	}
	type head struct {
		FormatVersion int    `json:"format_version"`
		Manifest      string `json:"manifest,omitempty"`
	}
	type tail struct {
		Diagnostics diag.List `json:"diagnostics"`
	}
	joined, err := joinObjects(
		head{FormatVersion: 1, Manifest: d.manifest},
		d.result,
		d.plan,
		tail{Diagnostics: append(diag.List{}, diagnostics...)},
	)
	if err != nil {
		return err
	}
	_, err = w.Write(cleanJSON(joined))
	return err
}

// joinObjects encodes structs as one indented object. It passes over those that are nil or have no field to show.
func joinObjects(objects ...any) ([]byte, error) {
	const opening, closing = "{\n", "\n}"
	var bodies [][]byte
	for _, object := range objects {
		encoded, err := json.MarshalIndent(object, "", "  ")
		if err != nil {
			return nil, err
		}
		if body, hasFields := bytes.CutPrefix(encoded, []byte(opening)); hasFields {
			bodies = append(bodies, bytes.TrimSuffix(body, []byte(closing)))
		}
	}
	fields := bytes.Join(bodies, []byte(",\n"))
	return bytes.Join([][]byte{[]byte(opening), fields, []byte(closing + "\n")}, nil), nil
}
