// Package repotest tests the repository as a whole: that imports follow the
// layers, that the documentation compiles and is current, that the module
// installs, and that the games of the README and the tutorial play. It has no code
// but its tests.
package repotest
