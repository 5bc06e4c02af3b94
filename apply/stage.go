package apply

import (
	"errors"
	"slices"

	"github.com/mcpsw/mcpsw/apply/atomicfile"
	"github.com/mcpsw/mcpsw/manifest/parallel"
)

// stage does the slow work first, so that the clients are kept waiting only for the check and the renames.
// When it has returned, each new file stands synced beside the old one, and the journal is in its place.
func (c *commit) stage() (err error) {
	var clientWrites []*atomicfile.Replacement
	for _, e := range c.edits {
		clientWrites = append(clientWrites, e.writes...)
	}
	if err := c.store.BeginStaging(c.stagedPaths(clientWrites)); err != nil {
		return err
	}
	// The journal has a batch of its own, since it must outlast the undoing of the other files.
	journalBatch := atomicfile.NewBatch(c.store.Token())
	defer func() { err = errors.Join(err, journalBatch.Tidy()) }()
	var journal *atomicfile.Replacement

	writeClients := func() error { return c.batch.Write(clientWrites...) }
	writeJournal := func() (err error) {
		journal, err = c.journalWrite(c.steps)
		if err != nil {
			return err
		}
		return journalBatch.Write(journal)
	}
	if err := parallel.All(writeClients, c.writeState, writeJournal); err != nil {
		return err
	}

	landJournal := func() error { return landDurably(journalBatch, journal) }
	flushOthers := func() error { return c.batch.Flush(slices.Concat(clientWrites, c.stateWrites)...) }
	if err := parallel.All(landJournal, flushOthers); err != nil {
		return err
	}
	return c.store.EndStaging()
}

// stagedPaths adds the state's files to those of the clients.
func (c *commit) stagedPaths(clientWrites []*atomicfile.Replacement) []string {
	servers := make([]string, len(c.steps))
	for i, s := range c.steps {
		servers[i] = s.Server
	}
	paths := c.store.Paths(servers)
	for _, write := range clientWrites {
		paths = append(paths, write.Old.RealPath)
	}
	return paths
}

func (c *commit) writeState() error {
	if err := c.prepareState(); err != nil {
		return err
	}
	return c.batch.Write(c.stateWrites...)
}

// landDurably puts a file that is written into its place, so that it outlasts a power cut.
func landDurably(batch *atomicfile.Batch, file *atomicfile.Replacement) error {
	if err := batch.Flush(file); err != nil {
		return err
	}
	if err := batch.Land(file); err != nil {
		return err
	}
	return batch.Sync()
}
