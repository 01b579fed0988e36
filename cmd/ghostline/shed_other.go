//go:build !linux

package main

func shedStartUp() {}
