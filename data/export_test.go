package data

// EncodeEnvironment lets the fuzz target save without waiting for a disk.
func EncodeEnvironment(env Environment) ([]byte, error) { return encodeEnvironment(env) }
