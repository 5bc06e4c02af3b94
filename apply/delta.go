package apply

import (
	"errors"
	"maps"
	"slices"

	"github.com/mcpsw/mcpsw/manifest/diag"
	"github.com/mcpsw/mcpsw/plan"
)

func indexRecords(records []plan.Record) map[plan.RecordKey]*plan.Record {
	index := make(map[plan.RecordKey]*plan.Record, len(records))
	for i := range records {
		index[records[i].Key()] = &records[i]
	}
	return index
}

// after returns the state once the steps are done. Only their own records change, so other runs lose none.
func (st *state) after(steps []*plan.Step) *state {
	next := *st
	next.parked = maps.Clone(st.parked)
	old := indexRecords(st.records)
	replaced := map[*plan.Record]bool{}
	var added []plan.Record
	for _, s := range steps {
		if s.Was != nil {
			replaced[old[s.Was.Key()]] = true
		}
		if s.Now != nil {
			now, recorded := *s.Now, old[s.Now.Key()]
			if s.Was == nil && recorded != nil { // another run got there first, and knows who made the entry
				now.Created = recorded.Created
			}
			replaced[recorded] = true
			added = append(added, now)
		}
		if !s.WasParked.Equal(s.NowParked) {
			parking := plan.Parking{File: s.File, Server: s.Server}
			if next.parked[parking] = s.NowParked; !s.NowParked.Exists() {
				delete(next.parked, parking)
			}
		}
	}
	next.records = make([]plan.Record, 0, len(st.records)+len(added))
	for i, r := range st.records {
		if !replaced[&st.records[i]] {
			next.records = append(next.records, r)
		}
	}
	next.records = append(next.records, added...)
	return &next
}

// overtaken reports the steps that another run has made wrong since they were planned:
// their record has changed, or their entry is to go although another manifest now wants it.
func overtaken(steps []*plan.Step, before, after *state, manifest string) error {
	index, gone := indexRecords(before.records), goneManifests(after.records)
	wantedByOthers := map[plan.EntryKey]bool{}
	for _, r := range after.records {
		if r.Manifest != manifest && !gone[r.Manifest] {
			wantedByOthers[r.Entry()] = true
		}
	}
	var errs []error
	for _, s := range steps {
		changed := slices.ContainsFunc([]*plan.Record{s.Was, s.Now}, func(planned *plan.Record) bool {
			if planned == nil {
				return false
			}
			is := index[planned.Key()]
			return is != nil && !is.Equal(s.Was) && (s.Now == nil || !slices.Equal(is.Fields, s.Now.Fields))
		})
		if changed || s.Action == plan.Delete && wantedByOthers[s.Entry()] {
			errs = append(errs, stale(s, "another run of mcpsw recorded %q after this plan was made"))
		}
	}
	return errors.Join(errs...)
}

const entryChanged = "the entry %q changed after it was planned"

// stale takes a format with one verb, for the entry's name.
func stale(s *plan.Step, format string) diag.Diagnostic {
	return diag.Errorf(diag.StalePlan, format, nameOf(s.Slot)).For(s.Client, s.Server).In(s.File).
		Next("nothing was written; plan again")
}
