package sound

import (
	"context"
	"time"

	"github.com/ebitengine/oto/v3"
)

// The device holds deviceBuffer of sound, and aheadFrames more are mixed and waiting.
const (
	deviceBuffer = 40 * time.Millisecond
	aheadFrames  = SampleRateHz / 20
)

// Play sends m to the sound device until ctx ends. With no device it returns at once, and prints nothing. Opening one
// may be slow, so call it away from the frame, and only once in a process.
//
// It goes to Oto directly, because Ebitengine's own audio ends the game when a device is missing or fails.
func Play(ctx context.Context, m *Mixer) {
	silenceDriverErrors()
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: SampleRateHz, ChannelCount: 2, Format: oto.FormatFloat32LE,
		BufferSize: deviceBuffer, ApplicationName: "Ghostline",
	})
	if err != nil {
		return
	}
	if <-ready; device.Err() != nil {
		return
	}
	m.dropCues()
	player := device.NewPlayer(m)
	player.SetBufferSize(aheadFrames * FrameBytes)
	player.Play()
	<-ctx.Done()
	player.Pause()
}

// dropCues forgets those that piled up while nothing was reading.
func (m *Mixer) dropCues() {
	m.mu.Lock()
	defer m.mu.Unlock()
	clear(m.shots[:])
}
