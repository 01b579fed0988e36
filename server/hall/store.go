package hall

// Store is what a hall needs of a *store.Store.
type Store interface{ Close() error }
