// Package repotest tests the repository as a whole: that imports follow the
// layers, that the documentation compiles and is current, and that the module
// installs. It has no code but its tests.
package repotest
