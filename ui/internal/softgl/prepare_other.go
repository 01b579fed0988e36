//go:build !linux

package softgl

func prepare() (opened func()) { return func() {} }
