package startup

import (
	"io"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// Console runs a command that has no window. Ebitengine frees a console that was made for this program, before main.
// A process that gets another console no longer hears Ctrl-C, so the command is run again as a child in the new one.
func Console(command func(stdout, stderr io.Writer) (status int)) int {
	alone := fromIcon()
	var status int
	if child, err := again(); alone && err == nil && openConsole(&child.Stdout, &child.Stderr) && child.Start() == nil {
		_, _, _ = kernel32.NewProc("SetConsoleCtrlHandler").Call(0, 1) // Ctrl-C is the child's to answer
		_ = child.Wait()
		status = child.ProcessState.ExitCode()
	} else {
		status = command(outputs())
	}
	if status != 0 && alone { // the console closes with this process
		alert(title + " had to stop. Its console says why.")
	}
	return status
}

// openConsole makes a console, unless there is one, and returns the outputs with it in place of any that were lost.
func openConsole(stdout, stderr *io.Writer) bool {
	*stdout, *stderr = outputs()
	if made, _, _ := kernel32.NewProc("AllocConsole").Call(); made == 0 {
		return false
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	for _, output := range []*io.Writer{stdout, stderr} {
		if *output == io.Discard {
			*output = console
		}
	}
	return err == nil
}

// outputs leaves out those that went with the console, whose handles may come to mean some other file.
func outputs() (stdout, stderr io.Writer) {
	usable := func(file *os.File, standard uint32) io.Writer {
		if lost(file) {
			_ = windows.SetStdHandle(standard, 0) // the runtime prints a crash there
			return io.Discard
		}
		return file
	}
	return usable(os.Stdout, windows.STD_OUTPUT_HANDLE), usable(os.Stderr, windows.STD_ERROR_HANDLE)
}

func lost(file *os.File) bool {
	kind, _ := windows.GetFileType(windows.Handle(file.Fd()))
	return kind == windows.FILE_TYPE_UNKNOWN
}

func withoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}

// fromIcon reports whether the errors are lost, or go to a console that closes with this process.
func fromIcon() bool {
	var session uint32
	if err := windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &session); err != nil || session == 0 {
		return false // a service, whose message would wait for ever where nobody sees it
	}
	var process uint32
	sharing, _, _ := kernel32.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&process)), 1)
	return lost(os.Stderr) || sharing == 1 && term.IsTerminal(int(os.Stderr.Fd()))
}

func alert(message string) {
	if text, err := windows.UTF16PtrFromString(message); err == nil {
		_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr(title), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	}
}
