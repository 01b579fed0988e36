// Package library finds ONNX Runtime's shared library and checks its version. It knows nothing of
// models, and stands apart because a Go package cannot hold both C and assembly.
package library

/*
#cgo linux LDFLAGS: -ldl
#include <stdlib.h>

// The head of ONNX Runtime's interface, which is the same in every version.
typedef struct {
	const void *(*api)(unsigned);
	const char *(*version)(void);
} api_base;
typedef const api_base *(*entry_point)(void);

#ifdef _WIN32
#include <windows.h>
static entry_point find_entry(const char *path) {
	wchar_t wide[4096];
	HMODULE library = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 4096) ? LoadLibraryW(wide) : NULL;
	return library ? (entry_point)GetProcAddress(library, "OrtGetApiBase") : NULL;
}
#else
#include <dlfcn.h>
static entry_point find_entry(const char *path) {
	void *library = dlopen(path, RTLD_LAZY);
	return library ? (entry_point)dlsym(library, "OrtGetApiBase") : NULL;
}
#endif

static const char *library_version(const char *path) {
	entry_point entry = find_entry(path);
	return entry ? entry()->version() : NULL;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"
)

const (
	libraryVariable = "GHOSTLINE_ORT"
	oldestMinor     = 24 // of ONNX Runtime 1.x: the interface that onnxruntime_go asks for
)

func libraryName() string {
	switch runtime.GOOS {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}

// Find returns an absolute path, so that the system never searches for a library of that name.
func Find() (string, error) {
	path := os.Getenv(libraryVariable)
	switch path {
	case "off":
		return "", errors.New(libraryVariable + " is off")
	case "":
		program, err := os.Executable()
		if err != nil {
			return "", fmt.Errorf("the program's folder is unknown (%w): set %s to the library's path", err, libraryVariable)
		}
		if target, err := filepath.EvalSymlinks(program); err == nil {
			program = target
		}
		path = filepath.Dir(program)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, libraryName())
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no library at %s: use ./build.sh run, or set %s to its path", path, libraryVariable)
	}
	return filepath.Abs(path)
}

// Check returns a library's version, or why it will not do. It asks the library itself,
// because onnxruntime_go unloads one that is too old, and its version with it.
func Check(path string) (string, error) {
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	version := C.GoString(C.library_version(cPath))
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		remedy := "replace it"
		if runtime.GOOS == "windows" {
			remedy = "install the Microsoft Visual C++ Redistributable for x64, which it needs, or replace it"
		}
		return "", fmt.Errorf("%s does not load as ONNX Runtime for %s/%s: %s", path, runtime.GOOS, runtime.GOARCH, remedy)
	}
	if major != 1 || minor < oldestMinor {
		return "", fmt.Errorf("%s is ONNX Runtime %s: replace it with 1.%d or a later 1.x", path, version, oldestMinor)
	}
	return version, nil
}
