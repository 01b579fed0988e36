package device

import (
	"image"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2/exp/textinput"

	"ghostline/ui/internal/widget"
)

// inputMethod takes text through the system's input method while a field has the focus. At other times it is off, so
// that no driving key begins a word.
type inputMethod struct {
	composer textinput.Composer
	field    string          // the one that it serves, if any
	area     image.Rectangle // of that field, in pixels: the candidates are listed beside it
	open     bool            // the composer has the keyboard

	committed []rune
	composing widget.Composition
	click     bool // one that ended a composition, and waits for the next frame
}

// Follow tells the input method which field has the focus. Call it after each frame.
func (p *Poller) Follow(f *widget.Form) {
	m, focus := &p.inputMethod, f.TextFocus()
	if m.open && (focus.ID != m.field || focus.ID == "") {
		m.composer.Cancel()
		m.open = !releaseKeyboard()
	}
	r, scale := focus.Area, f.Scale()
	m.field = focus.ID
	m.area = image.Rect(int(r.X*scale), int(r.Y*scale), int((r.X+r.W)*scale), int((r.Y+r.H)*scale))
}

// read puts the input method's text into a frame's input, in place of the keys that made it.
func (m *inputMethod) read(s *State) {
	if m.field == "" {
		return
	}
	if m.composer.OnCommit == nil {
		m.composer = textinput.Composer{OnNewSession: m.session, OnComposition: m.compose, OnCommit: m.commit}
	}
	wasComposing := len(m.composing.Text) > 0
	m.committed = nil
	_, err := m.composer.Update()
	if s.Click && len(m.composing.Text) > 0 {
		m.composer.Confirm()
	}
	// The composer may miss what was typed in the frame in which it opens. If it fails, plain typing goes on.
	if m.open && err == nil {
		m.merge(s, wasComposing)
	}
	m.open = true
}

func (m *inputMethod) merge(s *State, wasComposing bool) {
	s.Typed, s.Composing = m.committed, m.composing
	s.Click, m.click = s.Click || m.click, false
	if wasComposing || len(m.composing.Text) > 0 {
		// Enter, Esc and the arrows were the input method's. A click waits until the text is in the field that it leaves.
		s.Pressed, s.Digit, s.Chord, s.Paste = 0, 0, "", false
		s.Click, m.click = false, s.Click
	}
}

func (m *inputMethod) session() *textinput.SessionOptions {
	return &textinput.SessionOptions{CaretBounds: m.area}
}

func (m *inputMethod) compose(c *textinput.Composition) {
	text := c.Text()
	_, end := c.SelectionRangeInBytes()
	m.composing = widget.Composition{Text: []rune(text), Caret: utf8.RuneCountInString(text[:min(max(end, 0), len(text))])}
}

func (m *inputMethod) commit(c *textinput.Commit) {
	m.committed = append(m.committed, []rune(c.Text())...)
}
