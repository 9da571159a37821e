package store

// HasLoader reports whether a file that a survey has found loads as more than its bytes.
func (c *Checker) HasLoader(path string) bool {
	f := c.probed[path]
	return f != nil && f.loader != c.g.loaders.bytes
}
