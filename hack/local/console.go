package main

import (
	"fmt"
	"strings"
	"time"
)

// console prints numbered steps, and under each what happened and when.
type console struct {
	start time.Time
	steps int
}

func newConsole() *console { return &console{start: time.Now()} }

func (c *console) step(title string) {
	c.steps++
	fmt.Printf("\n%d. %s\n", c.steps, title)
}

func (c *console) say(format string, args ...any) {
	fmt.Printf("   %6.1fs  %s\n", time.Since(c.start).Seconds(), fmt.Sprintf(format, args...))
}

// Write takes the stack's progress, one line at a time.
func (c *console) Write(line []byte) (int, error) {
	c.say("%s", strings.TrimSpace(string(line)))
	return len(line), nil
}
