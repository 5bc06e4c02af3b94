//go:build stress

package main

// stress runs the tests named Survives in full, and not as a quick sample.
const stress = true
