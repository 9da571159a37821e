//go:build race

package tracker_test

const raceDetector = true
