package adopt

import "github.com/mcpsw/mcpsw/manifest/edit"

// ReplaceArgument changes an argument of a server in both files and for every client. It changes nothing, and reports
// so, unless the argument is written out in the list that holds.
func (d *Draft) ReplaceArgument(id, old, replacement string) bool {
	scope := edit.InServer(id)
	deciding := d.main
	if d.local.Get(scope, "args").Exists() {
		deciding = d.local
	}
	if !deciding.ReplaceString(scope[0], "args", old, replacement) {
		return false
	}
	for _, file := range []*edit.File{d.main, d.local} {
		file.ReplaceString(scope[0], "args", old, replacement)
	}
	return true
}
