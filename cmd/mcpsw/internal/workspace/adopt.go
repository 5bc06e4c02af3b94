package workspace

import (
	"slices"
	"sync"

	"github.com/mcpsw/mcpsw/adapters"
	"github.com/mcpsw/mcpsw/adapters/clients"
	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/adapters/observe"
	"github.com/mcpsw/mcpsw/manifest"
	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/manifest/lists"
	"github.com/mcpsw/mcpsw/plan"
	"github.com/mcpsw/mcpsw/plan/adopt"
)

// Init fills the draft of a new manifest with the servers that the clients have. For a project, share says whether
// to take a server that the person has for its directory alone. SaveTaken ends the edit.
func (e *Edit) Init(typed plan.Selection, share func(client, name string) (bool, error)) (adopt.Outcome, error) {
	request, err := e.importRequest(typed)
	if err != nil {
		return adopt.Outcome{}, err
	}
	var cancelled error
	request.Share = func(client, name string) bool {
		isShared := false
		if share != nil && cancelled == nil {
			isShared, cancelled = share(client, name)
		}
		return isShared
	}
	outcome := adopt.Init(e.Draft, request)
	if cancelled != nil {
		return adopt.Outcome{}, cancelled
	}
	return outcome, e.report(outcome.Diagnostics...)
}

// Import takes new servers and hand edits into the draft. SaveTaken ends the edit.
func (e *Edit) Import(typed plan.Selection) (adopt.Outcome, error) {
	request, err := e.importRequest(typed)
	if err != nil {
		return adopt.Outcome{}, err
	}
	outcome := adopt.Import(e.Draft, request)
	return outcome, e.report(outcome.Diagnostics...)
}

// SaveTaken saves the manifest before the records: a record without its block would have the next apply
// delete the entry.
func (e *Edit) SaveTaken(outcome adopt.Outcome) error {
	if err := e.Save(); err != nil {
		return err
	}
	// What init writes is the person's own, and counts as applied. A manifest that was there may be a stranger's.
	outcome.Claim.MarksApplied = e.isNew
	return e.Workspace.record(outcome.Claim)
}

func (e *Edit) importRequest(typed plan.Selection) (adopt.Request, error) {
	request, err := e.request(typed, plan.Converge)
	if err == nil && e.Workspace.Manifest.Scope == manifest.Project {
		request.Personal = e.Workspace.personalServers(request)
	}
	return request, err
}

// personalServers returns what the clients' user files have for the project's directory.
func (w *Workspace) personalServers(project adopt.Request) []adopt.PersonalServer {
	request := observe.Request{
		Manifest:   &manifest.Manifest{Scope: manifest.User},
		AllClients: true,
		Selects: func(client string) bool {
			facts := clients.Named(client)
			return facts != nil && facts.PerDirectory != nil && project.Selection.HasClient(client)
		},
	}
	found := w.observer.Read(w.observer.Resolve(request), request)
	var servers []adopt.PersonalServer
	for _, target := range found.Targets {
		for _, directory := range found.Directories[target] {
			destination := directory.Destination
			if destination.Directory != observe.DirectoryKey(target.Client.PerDirectory, w.Manifest.Dir) {
				continue
			}
			for _, server := range found.Entries(destination) {
				servers = append(servers, adopt.PersonalServer{Found: server, File: found.Files[destination].File})
			}
		}
	}
	return servers
}

// request reads every selected client. With any goal but Converge, it also reads the files of other environments.
func (e *Edit) request(typed plan.Selection, goal plan.Goal) (adopt.Request, error) {
	w := e.Workspace
	selection, err := w.Select(typed)
	if err != nil {
		return adopt.Request{}, err
	}
	r := run{manifest: w.Manifest, goal: goal, selection: selection, allClients: goal == plan.Converge}
	in, err := w.readInput(r)
	restored := sync.OnceValue(w.restoredEntries)
	return adopt.Request{
		Selection: selection,
		Ledger:    in.Ledger,
		Snapshot:  in.Snapshot,
		Installed: w.isInstalled,
		Lock: func(m *manifest.Manifest) *manifest.Manifest {
			locked, err := w.locked(m)
			if err != nil {
				return m // The lock was read a moment ago.
			}
			return locked
		},
		Plan: func(selection plan.Selection) *plan.Plan {
			// The records were loaded a moment ago, and nothing else can fail.
			drafted, _ := w.readInput(run{manifest: e.Draft.Manifest, selection: selection, reveal: e.Draft.Reveal})
			return plan.Make(drafted)
		},
		RolledBack: func(slot ledger.Slot) bool { return restored()[slot.Entry()] },
		Removed:    w.removedBlocks,
		Misplaced: func(target *adapters.Target) []adapters.Misplaced {
			if target.Client.Misplaced == nil || target.GivenPath != "" {
				return nil
			}
			return target.Client.Misplaced(w.environment())
		},
		DeniesTools: func(d *adapters.Destination, name string) string {
			if d.Target.Client.DeniesTools == nil {
				return ""
			}
			return d.Target.Client.DeniesTools(w.environment(), d.File.Path, name)
		},
	}, err
}

// environment is the machine as the clients' facts see it from this manifest.
func (w *Workspace) environment() adapters.Environment {
	env := w.observer.Environment()
	env.Project = w.Manifest.ProjectDir()
	return env
}

// restoredEntries says of each entry in the history whether the last thing done to it was a rollback that
// brought it back.
func (w *Workspace) restoredEntries() map[ledger.EntryKey]bool {
	restored := map[ledger.EntryKey]bool{}
	for past, err := range History(w.Machine) {
		if err != nil {
			break // The entries that it would tell of are still taken by name.
		}
		for _, step := range past.Steps {
			if _, isKnown := restored[step.Slot.Entry()]; !isKnown {
				restored[step.Slot.Entry()] = past.Undoes != 0 && step.Action == plan.Create
			}
		}
	}
	return restored
}

// Forget drops the servers' blocks and records, and saves the manifest. It returns what is left to say.
func (e *Edit) Forget(ids []string) (diag.List, error) {
	request, err := e.request(plan.Selection{}, plan.Destroy)
	if err != nil {
		return nil, err
	}
	release := adopt.Forget(e.Draft, ids, request)
	// A server whose block is gone already may still be on record.
	unrecorded := lists.Drop(ids, func(id string) bool {
		return slices.ContainsFunc(release.Steps, func(step plan.Step) bool { return step.Server == id })
	})
	if _, err := e.Declared(unrecorded); err != nil {
		return nil, err
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	// The records go first: a record without its block would have the next apply delete the entry.
	if err := e.Workspace.record(release); err != nil {
		return nil, err
	}
	return release.Diagnostics, e.Save()
}
