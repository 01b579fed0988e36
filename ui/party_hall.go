package ui

import (
	"strings"

	"ghostline/net/wire"
)

// followHall keeps up with a hall's room that has been lost and has opened again, perhaps on another server.
func (p *party) followHall(a *app) {
	status := &p.status
	if p.rooms == nil || status.Reopened == p.reopened {
		return
	}
	p.reopened, p.people, p.draining = status.Reopened, nil, false
	p.rooms.hall.addr = status.Server.String() // the one that was browsed may be gone
	news := sentence(status.Why.String())
	if _, racing := a.screen.(*racing); !p.showsResults(a) && !p.hasUnseenResult() {
		if p.races = status.Races; racing {
			news += " The race that was under way does not count."
		}
		a.interrupt(newLobby())
	}
	a.toast, a.toastUntil = news, a.now+toastFor
}

// relay shows a hall's newest word to a player who cannot see the chat: that it is shutting down, or its answer to
// what a leader has asked in a race's menu.
func (p *party) relay(a *app) {
	chat := p.status.Chat
	if p.rooms == nil || len(chat) == 0 || chat[len(chat)-1] == p.relayed {
		return
	}
	unseen := chat
	for i, line := range chat {
		if line == p.relayed {
			unseen = chat[i+1:]
		}
	}
	p.relayed = chat[len(chat)-1]
	race, racing := a.screen.(*racing)
	for _, line := range unseen {
		if line.From.Name != "" {
			continue
		}
		// Other lines begin with a player's name, which is too short to pass for these words.
		draining := strings.HasPrefix(strings.ToLower(line.Text), wire.ShuttingDown)
		p.draining = p.draining || draining
		if draining || racing && race.menuOpen {
			a.toast, a.toastUntil = sentence(line.Text), a.now+toastFor
		}
	}
}

func (p *party) hasUnseenResult() bool {
	return p.status.Races != p.races && p.status.Last.Result != nil
}

// showsResults reports whether the results are on the screen, and will be in the next frame.
func (p *party) showsResults(a *app) bool {
	s := a.screen
	if a.next != nil {
		s = a.next
	}
	_, is := s.(*results)
	return is
}

// lingers lets the player read the last results of a hall that has closed as its last race ended.
func (p *party) lingers(a *app) bool {
	if p.rooms == nil || !p.hasUnseenResult() && !p.showsResults(a) {
		return false
	}
	_, text := p.parting()
	a.toast, a.toastUntil = text, a.now+reconnectingFor
	return true
}

// parting says why the game is over.
func (p *party) parting() (title, text string) {
	switch {
	case p.rooms == nil:
	case isClosing(p.status.Err):
		return "Server closed", "The server has shut down. Try it again later."
	case isSilence(p.status.Err):
		return "Server lost", "The server has stopped answering, and no other has taken over the room."
	}
	return "Disconnected", farewell(p.status.Err)
}

// part ends a game whose connection has closed.
func (p *party) part(a *app) {
	title, text := p.parting()
	a.leave()
	a.interrupt(&message{title, text, p.rooms})
}

// leaveGame is what a Leave button does: a hall's room is left for its browser.
func (a *app) leaveGame() {
	browser := a.party.rooms
	a.leave()
	a.showRoomsOrMenu(browser)
}

func (a *app) showRoomsOrMenu(browser *rooms) {
	if browser != nil {
		a.show(browser)
	} else {
		a.show(newMenu(a))
	}
}
