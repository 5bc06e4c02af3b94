// Package lists has the operations on short, ordered lists that the slices package lacks.
package lists

import (
	"cmp"
	"slices"
)

// AppendNew appends those of the items that the list does not have yet.
func AppendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Union returns a new list with the items of a, and then those of b that a lacks.
func Union[T comparable](a, b []T) []T {
	return AppendNew(slices.Clone(a), b...)
}

// Keep returns a new list with the items that pass a test.
func Keep[T any](list []T, passes func(T) bool) []T {
	return Drop(list, func(item T) bool { return !passes(item) })
}

// Drop returns a new list without the items that pass a test.
func Drop[T any](list []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), passes)
}

// Without returns a new list that lacks the unwanted items.
func Without[T comparable](list, unwanted []T) []T {
	return Drop(list, func(item T) bool { return slices.Contains(unwanted, item) })
}

// SameItems reports whether two lists have the same items, in any order.
func SameItems[T cmp.Ordered](a, b []T) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
