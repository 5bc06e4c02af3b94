package packages

import (
	"context"
	"errors"

	"github.com/mcpsw/mcpsw/manifest/diag"
)

// failed describes why a job could not be done. An error that names its own remedy keeps it.
func (j Job) failed(action string, err error) error {
	if errors.Is(err, context.Canceled) {
		return diag.Errorf(diag.Interrupted, "interrupted").Next("run the command again")
	}
	problem := diag.Errorf(diag.PackageFailed, "cannot %s %s: %v", action, j.Request(), err).
		Next("check the package's name and the connection to its registry, or set lock = false on the server")
	if errors.Is(err, errOtherPlatform) {
		return otherPlatform{problem: problem.Next("limit the server to the machines that it suits, with when")}
	}
	if missing, ok := errors.AsType[missingTool](err); ok {
		return problem.Next("install %s, or set lock = false on the server", missing.name)
	}
	if known, ok := errors.AsType[diag.Diagnostic](err); ok && known.Hint != "" {
		return problem.Next("%s", known.Hint)
	}
	return problem
}

var errOtherPlatform = errors.New("it is for another platform")

// otherPlatform is the diagnostic of a sound tree that cannot be installed on this machine.
type otherPlatform struct{ problem diag.Diagnostic }

func (o otherPlatform) Error() string { return o.problem.Error() }
func (o otherPlatform) Unwrap() error { return o.problem }

// IsForOtherPlatform reports whether an install failed only because the tree does not suit this machine.
func IsForOtherPlatform(err error) bool {
	_, ok := errors.AsType[otherPlatform](err)
	return ok
}

// withHint gives an error its next step.
func withHint(err error, format string, args ...any) error {
	return diag.Errorf(diag.PackageFailed, "%v", err).Next(format, args...)
}
