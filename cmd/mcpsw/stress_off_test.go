//go:build !stress

package main

const stress = false
