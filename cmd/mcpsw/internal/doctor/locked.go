package doctor

import (
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/doctor/probe"
	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/launch"
	"github.com/mcpsw/mcpsw/manifest/diag"
)

// failureToPrepare tells a tree that cannot be installed from a secret that cannot be read.
func failureToPrepare(err error) launch.Failure {
	if first := diag.From(err)[0]; first.Code == diag.PackageFailed || first.Code == diag.LockInvalid {
		return launch.AsFailure(first, launch.NotStarted)
	}
	return launch.AsFailure(err, launch.SecretMissing)
}

// checkLockedTools reports where the tools are not those that were locked.
func (e *examination) checkLockedTools(result probe.Result) {
	s := e.subject
	if s.Origin != Declared || len(s.Clients) == 0 || e.options.CheckTools == nil {
		return
	}
	for _, problem := range e.options.CheckTools(s.ID, s.Clients[0].Target.Name, result.Tools) {
		e.note("", problem)
	}
}
