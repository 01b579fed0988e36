package sound

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// alone runs the test again in a process of its own, since each may open a device only once, and reports whether this
// is that process. It has no ALSA device and no sound server but the test's own, and must print nothing.
func alone(t *testing.T) bool {
	const marker = "GHOSTLINE_TEST_SOUND"
	if os.Getenv(marker) != "" {
		return true
	}
	dir := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	child.Env = append(os.Environ(), marker+"=1", "HOME="+dir, "XDG_RUNTIME_DIR="+dir, "XDG_CONFIG_HOME="+dir, "DISPLAY=",
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "ALSA_CONFIG_PATH="+os.DevNull, "PULSE_SERVER=unix:"+filepath.Join(dir, "pulse.socket"))
	if output, err := child.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), "PASS\n") {
		t.Errorf("%v: %s", err, output)
	}
	return false
}

func TestWithNoDeviceTheGamePlaysInSilence(t *testing.T) {
	if !alone(t) {
		return
	}
	race := newStudio(t, 4)
	Play(t.Context(), race.mixer) // with a device, this would not return
	for range 10 * maxShots {     // nothing reads them
		race.mixer.Cue(Press)
		race.tracker.Update(&race.Moment, 0.02)
	}
}

func TestADeviceThatIsLostInPlayHoldsUpNothing(t *testing.T) {
	if _, err := exec.LookPath("pulseaudio"); err != nil {
		t.Skip(err)
	}
	if !alone(t) {
		return
	}
	socket := strings.TrimPrefix(os.Getenv("PULSE_SERVER"), "unix:")
	server := exec.CommandContext(t.Context(), "pulseaudio", "-n", "--exit-idle-time=60", "--load=module-null-sink",
		"--load=module-native-protocol-unix auth-anonymous=1 socket="+socket)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	for _, err := os.Stat(socket); err != nil; _, err = os.Stat(socket) {
		time.Sleep(10 * time.Millisecond)
	}

	race, ended := newStudio(t, 4), make(chan struct{})
	playing, quit := context.WithCancel(t.Context())
	defer quit()
	go func() {
		defer close(ended)
		Play(playing, race.mixer)
	}()
	played := func() int {
		race.mixer.mu.Lock()
		defer race.mixer.mu.Unlock()
		return race.mixer.age
	}
	for played() < staleFrames {
		select {
		case <-ended:
			t.Fatal("the device did not open")
		case <-time.After(10 * time.Millisecond):
		}
	}

	_ = server.Process.Kill()
	_ = server.Wait()
	for range 50 {
		race.mixer.Cue(Press)
		race.tracker.Update(&race.Moment, 0.02)
		time.Sleep(20 * time.Millisecond)
	}
	quit()
	<-ended
}
