package softgl

import (
	"os"
	"path/filepath"

	"github.com/ebitengine/purego"
)

// desktopGL is Ebitengine's only switch from OpenGL ES on EGL to OpenGL on GLX. Mesa's software renderer hands a frame
// to the X server in shared memory on GLX, but through the socket on EGL, which takes a fifth of a frame's time.
const desktopGL = "SteamEnv"

func prepare() (opened func()) {
	if cards, _ := filepath.Glob("/dev/dri/renderD*"); len(cards) > 0 {
		return func() {}
	}
	keepFreedMemory()
	if os.Getenv(desktopGL) != "" || !hasGLX() {
		return func() {}
	}
	_ = os.Setenv(desktopGL, "1")                // without it, frames are only slower
	return func() { _ = os.Unsetenv(desktopGL) } // it means something else to the programs that we start
}

// keepFreedMemory stops the C library from giving the renderer's working memory back to the kernel after each frame.
func keepFreedMemory() {
	const trimThreshold, mmapThreshold, keptBytes = -1, -3, 32 << 20
	var mallopt func(option, value int32) int32
	if bind(&mallopt, "libc.so.6", "mallopt") {
		mallopt(trimThreshold, keptBytes)
		mallopt(mmapThreshold, keptBytes)
	}
}

// hasGLX reports whether both this machine and the X server can do GLX. Some remote desktops cannot.
func hasGLX() bool {
	const x11, gl, vendor = "libX11.so.6", "libGL.so.1", 1
	var (
		initThreads  func() int32
		openDisplay  func(name *byte) uintptr
		serverHasGLX func(display uintptr, errorBase, eventBase *int32) int32
		driverString func(display uintptr, name int32) string
	)
	if !bind(&initThreads, x11, "XInitThreads") || !bind(&openDisplay, x11, "XOpenDisplay") ||
		!bind(&serverHasGLX, gl, "glXQueryExtension") || !bind(&driverString, gl, "glXGetClientString") {
		return false
	}
	initThreads()               // the window needs it, and it must be the first call
	display := openDisplay(nil) // it stays open, because a bare X server restarts when its last client leaves
	return display != 0 && serverHasGLX(display, new(int32), new(int32)) != 0 && driverString(display, vendor) != ""
}

// bind points a function at its namesake in a library, if there is one.
func bind[F any](function *F, library, name string) bool {
	handle, err := purego.Dlopen(library, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return false
	}
	address, err := purego.Dlsym(handle, name)
	if err != nil {
		return false
	}
	purego.RegisterFunc(function, address)
	return true
}
