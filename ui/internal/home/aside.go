package home

// SetAside renames a damaged file that another package keeps in the data folder, and returns its new path.
func SetAside(path string) (string, error) { return setAside(path) }
