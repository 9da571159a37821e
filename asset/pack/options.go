package pack

// WriteOptions configure [Write]. The zero value is the default.
//
// Patterns are those of assets. One with no slash matches a name at any depth,
// and one that matches a folder takes all that is in it.
type WriteOptions struct {
	// Verbatim has patterns of files to store as they are, such as images that
	// the game reads with png.Decode, or for their palette.
	Verbatim []string
	// Exclude has patterns of files to leave out. Names that start with a dot
	// are always left out.
	Exclude []string
	// Fast chooses speed over size: an image decodes about twice as fast, and
	// may take up to twice the bytes of its PNG in place of 1.1 times.
	Fast bool
	// Prune removes at once the files that only the replaced pack needs. Without
	// it they stay until the pack next changes, for games that are running and
	// hosts that still serve the old index.
	Prune bool
	// Progress is called after each file, from any goroutine but never from two
	// at once. Done and total are bytes of the source.
	Progress func(path string, done, total int64)
}
