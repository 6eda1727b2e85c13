package main

import (
	"runtime"
	"testing"
)

func TestReadsItsOwnUsage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	status, err := readStatus("/proc/self")
	if err != nil {
		t.Fatal(err)
	}
	own, err := readUsage("/proc/self", status)
	if err != nil || own.FileMiB <= 0 || own.PeakMiB < own.FileMiB {
		t.Errorf("own usage: %+v, %v", own, err)
	}
	if all, err := busySeconds(); err != nil || all <= own.CPUSeconds {
		t.Errorf("the machine has used %v s and this process %v s: %v", all, own.CPUSeconds, err)
	}
}
