package wire

// Offer is a client's offer to run bots for the host.
type Offer struct {
	Bots int `json:"bots"`
}

// Loan gives a client bots to run.
type Loan struct{}

func (l *Loan) check() error { return nil }
