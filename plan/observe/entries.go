package observe

import (
	"strings"

	"github.com/mcpsw/mcpsw/manifest/tree"
)

// Entry returns the value at a path of keys, absent if there is none. It reads each map once,
// so that looking up all its entries takes linear time.
func (f *File) Entry(at []string) (tree.Value, error) {
	if f.Err != nil {
		return tree.Value{}, f.Err
	}
	parent, name := at[:len(at)-1], at[len(at)-1]
	key := strings.Join(parent, "\x00")
	f.mu.Lock()
	defer f.mu.Unlock()
	entries, ok := f.maps[key]
	if !ok {
		m, err := f.Doc.Get(parent...)
		if err != nil {
			return tree.Value{}, Invalid(f.Path, err)
		}
		entries = make(map[string]tree.Value, len(m.Members))
		for _, member := range m.Members {
			entries[member.Key] = member.Value
		}
		f.maps[key] = entries
	}
	return entries[name], nil
}
