// Package softgl prepares the process for drawing without a graphics card, where the system needs that.
package softgl

// Prepare is called before the window opens. The function that it returns is called once the window is open.
func Prepare() (opened func()) { return prepare() }
