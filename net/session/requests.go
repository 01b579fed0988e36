package session

import "ghostline/net/wire"

// maxEarlyRequests is more than a player can make while joining.
const maxEarlyRequests = 32

// requestLog keeps the requests that must be sent again if the player ends up in another room than the one that heard them.
type requestLog struct {
	early            [][]byte // made while joining
	profile, seating []byte   // the newest of each
}

func (l *requestLog) add(r *wire.Request, joining bool) {
	switch {
	case r.Profile != nil:
		l.profile = r.Encode()
	case r.Seating != nil:
		l.seating = r.Encode()
	}
	if joining && len(l.early) < maxEarlyRequests {
		l.early = append(l.early, r.Encode())
	}
}
