#!/bin/sh
# For CI: fails when the clients' files are out of step with the manifest (2) or something is wrong (1).
exec mcpsw plan -f mcpsw.hcl --strict --detailed-exitcode
