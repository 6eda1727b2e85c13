// Package process runs the servers of the local stack as children that cannot outlive their parent.
package process

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	startTimeout = 5 * time.Minute // Generous: a compiler may be using every core.
	stopTimeout  = 10 * time.Second
)

// Process is a server that can be stopped and started again. Changes to its fields count from the next start.
type Process struct {
	Name string
	Path string
	Args []string
	// Env is the whole environment; nothing is inherited.
	Env []string
	// LogPath collects the output of every run.
	LogPath string
	// MetricsURL is where the process serves metrics without authentication, if it does.
	MetricsURL string
	// Checks must all pass before the process counts as healthy.
	Checks []Check

	mu  sync.Mutex
	run *child
}

// Check reports why a process is not healthy yet.
type Check func(context.Context) error

// Answers checks that a GET of url returns 200.
func Answers(client *http.Client, url string) Check {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		if err := response.Body.Close(); err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("GET %s: %s", url, response.Status)
		}
		return nil
	}
}

// Start runs the process and waits until it is healthy. It keeps running after ctx ends.
func (p *Process) Start(ctx context.Context) error {
	run, err := p.spawn()
	if err != nil {
		return fmt.Errorf("starting %s: %w", p.Name, err)
	}
	if err := p.waitHealthy(ctx, run); err != nil {
		p.Kill()
		return fmt.Errorf("starting %s: %w\nThe end of %s:\n%s", p.Name, err, p.LogPath, p.Tail(15))
	}
	return nil
}

// Stop asks the process to end, kills it if it is slow to, and waits.
func (p *Process) Stop() { p.end(syscall.SIGTERM) }

// Kill ends the process as a crash would, and waits.
func (p *Process) Kill() { p.end(syscall.SIGKILL) }

// Restart kills the process if it runs, starts it and waits until it is healthy.
func (p *Process) Restart(ctx context.Context) error {
	p.Kill()
	return p.Start(ctx)
}

// PID returns the process ID, or 0 if the process is not running.
func (p *Process) PID() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.run.alive() {
		return 0
	}
	return p.run.pid
}

// Tail returns the last n lines of the log.
func (p *Process) Tail(n int) string {
	log, err := os.ReadFile(p.LogPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

func (p *Process) spawn() (*child, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.run.alive() {
		return nil, errors.New("it is already running")
	}
	mode := os.O_CREATE | os.O_APPEND | os.O_WRONLY
	if p.run == nil {
		mode |= os.O_TRUNC
	}
	log, err := os.OpenFile(p.LogPath, mode, 0o600)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(p.Path, p.Args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{}, p.Env...), log, log
	p.run, err = spawn(cmd)
	return p.run, errors.Join(err, log.Close())
}

func (p *Process) waitHealthy(ctx context.Context, run *child) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for _, check := range p.Checks {
		for err := check(ctx); err != nil; err = check(ctx) {
			select {
			case <-run.done:
				return fmt.Errorf("it ended early (%s)", run.state)
			case <-ctx.Done():
				return errors.Join(ctx.Err(), err)
			case <-time.After(50 * time.Millisecond):
			}
		}
	}
	return nil
}

func (p *Process) end(signal syscall.Signal) {
	p.mu.Lock()
	run := p.run
	p.mu.Unlock()
	if !run.alive() {
		return
	}
	run.signal(signal)
	select {
	case <-run.done:
	case <-time.After(stopTimeout):
		run.signal(syscall.SIGKILL)
		<-run.done
	}
}

// Output runs a command to its end and returns its standard output. When ctx ends, it kills the command and
// everything that the command started.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	run, err := spawn(cmd)
	if err != nil {
		return "", err
	}
	select {
	case <-run.done:
	case <-ctx.Done():
		run.signal(syscall.SIGKILL)
		<-run.done
		return "", ctx.Err()
	}
	if !run.state.Success() {
		return stdout.String(), fmt.Errorf("%s: %s\n%s", cmd, run.state, stderr.String())
	}
	return stdout.String(), nil
}

// child is one run of a command, in a process group of its own so that Ctrl-C reaches only the parent.
type child struct {
	pid   int
	done  chan struct{}
	state *os.ProcessState // Set before done closes.
}

func spawn(cmd *exec.Cmd) (*child, error) {
	cmd.SysProcAttr = attributes()
	run := &child{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so hold the thread for the child's life.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(run.done)
		if err := cmd.Start(); err != nil {
			started <- err
			return
		}
		run.pid = cmd.Process.Pid
		started <- nil
		_ = cmd.Wait() // The state says how it ended.
		run.state = cmd.ProcessState
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return run, nil
}

func (c *child) alive() bool {
	if c == nil {
		return false
	}
	select {
	case <-c.done:
		return false
	default:
		return true
	}
}

func (c *child) signal(signal syscall.Signal) {
	_ = syscall.Kill(-c.pid, signal) // Fails only if the group is gone.
}
