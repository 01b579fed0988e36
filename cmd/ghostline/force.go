package main

// forceFlag is embedded in every command that writes a file. Such a command checks each safefile.Output before its work.
type forceFlag struct {
	Force bool `help:"Replace a file even if it is not an earlier output of the same kind."`
}
