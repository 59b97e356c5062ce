package toolbox

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"buttercup/wasm/internal/exec/sandbox"
	"buttercup/wasm/internal/storage/vfs"
)

// mayRead returns nil if the model may be given a file's content. It may ask the user.
func (w Workspace) mayRead(ctx context.Context, name string) error {
	if w.MayReadSecret == nil || !vfs.IsSecret(name) {
		return nil
	}
	if err := w.MayReadSecret(ctx, name); err != nil {
		return fmt.Errorf("%s may hold secrets, and was not read: %w", name, err)
	}
	return nil
}

// guardedRunner has every job ask before it reads a secrets file.
type guardedRunner struct {
	sandbox.Runner
	workspace Workspace
}

func (r guardedRunner) Run(ctx context.Context, job sandbox.Job) (sandbox.Outcome, error) {
	job.MayReadSecret = r.workspace.mayRead
	return r.Runner.Run(ctx, job)
}

// secretRequests keeps a script from the secrets files that it has not been allowed, and notes which it wanted.
// The user is asked between runs, since a script's clock cannot be stopped, and a run that is not saved changes nothing.
type secretRequests struct {
	mu      sync.Mutex
	answers map[string]error
	wanted  []string
}

func (s *secretRequests) check(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, known := s.answers[name]
	if !known {
		answer = fmt.Errorf("%s may hold secrets: %w", name, fs.ErrPermission)
		s.answers[name], s.wanted = answer, append(s.wanted, name)
	}
	return answer
}

// ask reports whether any file that the last run wanted is now allowed.
func (s *secretRequests) ask(ctx context.Context, w Workspace) (allowed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.wanted {
		s.answers[name] = w.mayRead(ctx, name)
		allowed = allowed || s.answers[name] == nil
	}
	s.wanted = nil
	return allowed
}
