package sound

import "github.com/ebitengine/purego"

// silenceDriverErrors keeps ALSA from listing on the terminal every device that it cannot find. Its error handler is a
// variadic C function, which Go cannot supply, so one of its own that ignores all arguments stands in.
func silenceDriverErrors() {
	alsa, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return
	}
	setHandler, _ := purego.Dlsym(alsa, "snd_lib_error_set_handler") // a missing symbol is 0
	harmless, _ := purego.Dlsym(alsa, "snd_asoundlib_version")
	if setHandler != 0 && harmless != 0 {
		purego.SyscallN(setHandler, harmless)
	}
}
