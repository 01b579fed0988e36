//go:build !windows && !darwin && !linux

package awake

import "context"

func hold(context.Context) {}
