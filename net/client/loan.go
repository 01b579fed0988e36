package client

import "ghostline/net/wire"

func (c *Client) borrow(loan *wire.Loan) error { return nil }
