package transport

import (
	"errors"
	"fmt"

	"ghostline/net/reason"
)

// Why Listen or Dial failed. Test with errors.Is: the error returned adds the address and the remedy.
var (
	ErrBadAddress    = errors.New("bad address")
	ErrPortBusy      = errors.New("the port is busy")
	ErrNoRoute       = errors.New("no network leads there")
	ErrSendRefused   = errors.New("this computer refused to send")
	ErrNotListening  = errors.New("no game is hosted there")
	ErrNoReply       = errors.New("no reply")
	ErrVersion       = errors.New("the host runs another version of the game")
	ErrNeedPassword  = errors.New("this game needs a password: ask the host for it")
	ErrWrongPassword = errors.New("wrong password: check it with the host")
	ErrUnlocked      = errors.New("you gave a password, but that server asks for none: check the address with the host, or join without a password")
	ErrGuesses       = errors.New("too many wrong passwords have been tried: wait a minute, then join again")
	ErrCrowded       = errors.New("too many players have joined from your address: try again when one has left")
	ErrFull          = reason.Full
)

// Why a connection Closed. Test with errors.Is.
var (
	ErrTimedOut     = fmt.Errorf("the connection timed out after %v of silence: check the network, then join again", Timeout)
	ErrClosedByPeer = errors.New("the other side closed the connection")
	ErrDisconnected = errors.New("this side closed the connection")
	ErrBacklog      = reason.Backlog
	ErrStalled      = reason.Stalled
	ErrTooLarge     = reason.TooLarge
)

// ReadGoodbye returns the error that the body of a goodbye stands for: an ErrClosedByPeer, which is also the
// reason.Reason that the peer gave, if any.
func ReadGoodbye(body []byte) error {
	why := reason.Decode(body)
	if why.IsZero() {
		return ErrClosedByPeer
	}
	return fmt.Errorf("%w: %w", ErrClosedByPeer, why)
}
