// Package coro runs coroutines that advance with a game's frames.
package coro
