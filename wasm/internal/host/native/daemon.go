//go:build !js

package native

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"buttercup/wasm/internal/platform/pause"
)

// What lies in _server/. The running server holds runLock, and whoever wants it to end holds stopLock.
const (
	serverLog = "server.log"
	// keepFile asks a background server to stay when it has no work.
	keepFile = "keep-alive"
)

// ServerLog is the file that the server writes its log to.
func (h Home) ServerLog() string { return h.path("_server", serverLog) }

// OpenServerLog opens that file for appending.
func (h Home) OpenServerLog() (*os.File, error) {
	if err := os.MkdirAll(h.path("_server"), 0o700); err != nil {
		return nil, err
	}
	return openLog(h.ServerLog())
}

// ServerRuns reports whether a server is watching the sessions.
func (h Home) ServerRuns() bool { return held(h.path("_server", runLock)) }

// StartServer starts this program in the background with args, unless a server runs. It returns once one does.
func (h Home) StartServer(ctx context.Context, keep bool, args ...string) (started bool, err error) {
	log, err := h.OpenServerLog()
	if err != nil {
		return false, err
	}
	defer func() { err = cmp.Or(err, log.Close()) }()
	if keep {
		err = os.WriteFile(h.path("_server", keepFile), nil, 0o600)
	}
	if err != nil || h.ServerRuns() {
		return false, err
	}
	program, err := os.Executable()
	if err != nil {
		return false, err
	}
	server := exec.Command(program, args...)
	server.Env, server.Dir = append(os.Environ(), "BUTTERCUP_HOME="+string(h)), os.TempDir()
	server.Stderr, server.SysProcAttr = log, detached()
	if err := server.Start(); err != nil {
		return false, err
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	for !h.ServerRuns() {
		select {
		case err := <-ended: // without an error, it has done all that there was
			if err != nil {
				return false, errors.New("the server did not start; see " + h.ServerLog())
			}
			return true, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-time.After(pollTime / 5):
		}
	}
	return true, nil
}

// StopServer ends the running server, and waits until it has gone.
func (h Home) StopServer(ctx context.Context) (err error) {
	stop := flock.New(h.path("_server", stopLock))
	if _, err := stop.TryLockContext(ctx, pollTime); err != nil {
		return err
	}
	for err == nil && h.ServerRuns() {
		err = pause.For(ctx, pollTime)
	}
	return cmp.Or(err, unlessMissing(os.Remove(h.path("_server", keepFile))), stop.Unlock())
}

// Run is the server's life: until ctx ends, StopServer is called or the home is deleted. One in the
// background also ends when there is no work and none to come. One in the foreground waits for any other to end.
func (v *Server) Run(ctx context.Context, background bool) error {
	h := v.Home
	if err := os.MkdirAll(h.path("_server"), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lock := flock.New(h.path("_server", runLock))
	go func() {
		for pause.For(ctx, watchTime) == nil {
			if held(h.path("_server", stopLock)) || !exists(h.path("_server")) {
				cancel()
			}
		}
	}()
	mayEnd := func() bool { return background && !exists(h.path("_server", keepFile)) }
	for {
		if got, err := v.lock(ctx, lock, background); !got {
			return err
		}
		v.watch(ctx, mayEnd)
		if ctx.Err() != nil {
			return cmp.Or(unlessMissing(os.Remove(h.path("_server", keepFile))), lock.Unlock())
		}
		// Whoever left work just now saw the lock held, and started no other server.
		if err := lock.Unlock(); err != nil || mayEnd() && !v.wanted() {
			return err
		}
	}
}

// lock tries for a while even in the background, because ServerRuns takes the lock for an instant.
func (v *Server) lock(ctx context.Context, lock *flock.Flock, background bool) (bool, error) {
	if background {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		defer cancel()
	}
	got, err := lock.TryLockContext(ctx, pollTime)
	if ctx.Err() != nil {
		err = nil
	}
	return got, err
}

func (v *Server) wanted() bool {
	sessions, _ := v.Home.Sessions() // as in watch
	return slices.ContainsFunc(sessions, func(s Session) bool {
		_, later := s.work()
		return later
	})
}
