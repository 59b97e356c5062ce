//go:build unix

package external

import (
	"context"
	"errors"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

// grace is how long an interrupted program has to end by itself.
const grace = 2 * time.Second

// groups runs each program of a command in a process group of its own, so that its children can be ended with it.
type groups struct {
	living sync.Map // the groups' ids
}

// kill ends whatever is left of the command.
func (g *groups) kill() {
	for id := range g.living.Range {
		_ = syscall.Kill(-id.(int), syscall.SIGKILL) // it may have ended by now
	}
}

func (g *groups) handler(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		shell := interp.HandlerCtx(ctx)
		program, err := interp.LookPathDir(shell.Dir, shell.Env, args[0])
		if err != nil {
			return next(ctx, args) // which says so as a shell does
		}
		cmd, err := start(ctx, program, args)
		if errors.Is(err, syscall.ENOEXEC) { // a script without a #! line
			cmd, err = start(ctx, "/bin/sh", append([]string{"sh", program}, args[1:]...))
		}
		if err != nil {
			return err
		}
		id := cmd.Process.Pid
		g.living.Store(id, true)
		err = cmd.Wait()
		if syscall.Kill(-id, 0) != nil { // the id is free for another's use
			g.living.Delete(id)
		}
		return exitStatus(err)
	}
}

func start(ctx context.Context, program string, args []string) (*exec.Cmd, error) {
	shell := interp.HandlerCtx(ctx)
	cmd := exec.CommandContext(ctx, program)
	cmd.Args, cmd.Dir, cmd.Env = args, shell.Dir, []string{}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = shell.Stdin, shell.Stdout, shell.Stderr
	for name := range shell.Env.Each {
		if v := shell.Env.Get(name); v.Exported && v.IsSet() && v.Kind == expand.String {
			cmd.Env = append(cmd.Env, name+"="+v.String())
		}
	}
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, grace
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	return cmd, cmd.Start()
}

// exitStatus turns how a program ended into what the interpreter takes for $?.
func exitStatus(err error) error {
	exit, ended := errors.AsType[*exec.ExitError](err)
	if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, and a child of its own holds its output open
		return nil
	} else if !ended {
		return err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return interp.ExitStatus(128 + status.Signal())
	}
	return interp.ExitStatus(exit.ExitCode())
}
