package shell

import (
	"image"
	"testing"
	"time"
)

func TestAScaledMonitorGetsAllItsPixels(t *testing.T) {
	if got := physicalSize(1280, 720, 1.25); got != image.Pt(1600, 900) {
		t.Errorf("1280x720 at 125%% is drawn at %v", got)
	}
}

func TestStatsFindTheSlowFrames(t *testing.T) {
	var m meter
	m.frame(0)
	if m.stats() != (Stats{Frames: 1}) {
		t.Errorf("one frame gives %+v", m.stats())
	}
	for i := range 200 {
		m.frame(m.last + []time.Duration{900, 80, 40, 10}[min(i, 3)]*time.Millisecond)
	}
	if got, want := m.stats(), (Stats{Frames: 201, FPS: 66.9, FrameMSP99: 40}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
