// Generics, an iterator, a goroutine and a hash. It is also built as a plugin.
package main

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

func Sum[T ~int](values []T) (sum T) {
	for value := range slices.Values(values) {
		sum += value
	}
	return
}

func main() {
	done := make(chan int)
	go func() { done <- Sum([]int{10, len(sha256.Sum256(nil))}) }()
	fmt.Println(<-done)
}
