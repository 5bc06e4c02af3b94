package state

import (
	"bytes"
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/adapters/ledger"
	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/apply/stored"
	"github.com/mcpsw/mcpsw/manifest/disk"
	"github.com/mcpsw/mcpsw/manifest/tree"
)

// userFile is state.json. Its Group is group when it is read, and any when it is written: see groups.forEncoding.
type userFile[Group any] struct {
	stored.Header
	// Applied are the manifests, of any scope, that were applied on this machine.
	Applied []string `json:"applied,omitempty"`
	// FoundAs has, for a manifest's real path, the paths by which it was applied.
	FoundAs map[string][]string `json:"found_as,omitempty"`
	Owned   []Group             `json:"owned,omitempty"`
}

// parkedFile is parked.json, which holds values and so is kept apart from the state.
type parkedFile struct {
	stored.Header
	Parked []stored.Parking `json:"parked"`
}

// State is all that is stored about one scope, with the files that it came from.
type State struct {
	Ledger  ledger.Ledger
	applied []string

	// userGroups are the user's records as stored.
	userGroups   groups
	user, parked disk.Snapshot
	project      projectRecord
}

// Read reads the stored files, unless they are as last read.
func (s *Store) Read() (*State, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last != nil && s.isCurrent(s.last) {
		return s.last, nil
	}
	st := &State{Ledger: ledger.Ledger{FoundAs: map[string][]string{}, Parked: map[ledger.Parking]tree.Value{}}}
	if err := s.readUser(st); err != nil {
		return nil, err
	}
	if err := s.readParked(st); err != nil {
		return nil, err
	}
	if s.Project != "" {
		project, err := s.readProject()
		if err != nil {
			return nil, err
		}
		st.project, st.Ledger.Records = project, project.records
	}
	s.last = st
	return st, nil
}

// isCurrent reports whether no other run has changed the files since they were read.
func (s *Store) isCurrent(st *State) bool {
	return st.user.Current(s.statePath()) && st.parked.Current(s.parkedPath()) &&
		(s.Project == "" || s.projectIsCurrent(st.project))
}

func (s *Store) readUser(st *State) (err error) {
	var file userFile[group]
	st.user, err = stored.Load(s.statePath(), &file)
	if err != nil {
		return err
	}
	codec := s.codec()
	st.applied = convert(file.Applied, codec.LoadPath)
	for manifest, paths := range file.FoundAs {
		st.Ledger.FoundAs[codec.LoadPath(manifest)] = convert(paths, codec.LoadPath)
	}
	st.userGroups = file.Owned
	st.userGroups.keepUnknown(st.user.Data)
	if s.Project == "" {
		st.Ledger.Records = st.userGroups.load(codec)
	}
	return stored.Damaged(s.statePath(), codec.Err)
}

func (s *Store) readParked(st *State) (err error) {
	var file parkedFile
	st.parked, err = stored.Load(s.parkedPath(), &file)
	if err != nil {
		return err
	}
	codec := s.codec()
	for _, parking := range file.Parked {
		st.Ledger.Parked[codec.LoadParking(parking)] = parking.Keys
	}
	return stored.Damaged(s.parkedPath(), codec.Err)
}

// Writes returns the files that must change to store a state.
func (s *Store) Writes(st *State) ([]*atomicfile.Replacement, error) {
	var writes []*atomicfile.Replacement
	write := func(path string, old disk.Snapshot, data []byte, access atomicfile.Access) {
		if !bytes.Equal(data, old.Data) {
			file := &atomicfile.Replacement{Path: path, Old: old, Pieces: [][]byte{data}, Access: access}
			writes = append(writes, file)
		}
	}
	if len(st.Ledger.Parked) > 0 || st.parked.Exists {
		write(s.parkedPath(), st.parked, s.encodeParked(st.Ledger.Parked), atomicfile.Private)
	}
	if s.Project != "" {
		projectWrites, err := s.projectWrites(st.project, st.Ledger.Records)
		if err != nil {
			return nil, err
		}
		writes = append(writes, projectWrites...)
	}
	write(s.statePath(), st.user, s.encodeUser(st), atomicfile.Private)
	return writes, nil
}

func (s *Store) encodeUser(st *State) []byte {
	codec := s.codec()
	file := userFile[any]{
		Header:  stored.Current,
		Applied: convert(st.applied, codec.StorePath),
		FoundAs: map[string][]string{},
		Owned:   st.userGroups.forEncoding(),
	}
	for manifest, paths := range st.Ledger.FoundAs {
		file.FoundAs[codec.StorePath(manifest)] = convert(paths, codec.StorePath)
	}
	if s.Project == "" {
		file.Owned = st.userGroups.with(codec, st.Ledger.Records).forEncoding()
	}
	return stored.Encode(file)
}

func (s *Store) encodeParked(parked map[ledger.Parking]tree.Value) []byte {
	codec := s.codec()
	file := parkedFile{Header: stored.Current, Parked: []stored.Parking{}}
	inOrder := slices.SortedFunc(maps.Keys(parked), ledger.Parking.Compare)
	for _, at := range inOrder {
		parking := codec.StoreParking(at)
		parking.Keys = parked[at]
		file.Parked = append(file.Parked, parking)
	}
	return stored.Encode(file)
}

func convert(paths []string, spell func(string) string) []string {
	converted := make([]string, len(paths))
	for i, path := range paths {
		converted[i] = spell(path)
	}
	return converted
}
