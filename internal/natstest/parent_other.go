//go:build !linux

package natstest

import "os/exec"

func dieWithParent(*exec.Cmd) {}
