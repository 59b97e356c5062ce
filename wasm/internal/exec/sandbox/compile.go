package sandbox

import (
	"context"
	"errors"
	"time"

	"buttercup/wasm/internal/exec/toolchain"
)

// compileTime is how long a project's compiler may take over one batch of files.
const compileTime = time.Minute

// Compiling runs a project's compilers in a Runner, which should have no files, no network and no model.
func Compiling(runner Runner) toolchain.Compile {
	return func(ctx context.Context, module string, arg []byte) (string, error) {
		outcome, err := runner.Run(ctx, Job{
			Code: module, Module: "compiler", Arg: arg, Timeout: compileTime, Locate: func(string, int, int) string { return "" },
		})
		switch {
		case err != nil:
			return "", err
		case outcome.TimedOut:
			return "", errors.New("it did not finish in a minute")
		case outcome.Returned != nil:
			return *outcome.Returned, nil
		}
		for _, line := range outcome.Lines {
			if line.Kind == Uncaught {
				return "", errors.New(line.Text)
			}
		}
		return "", errors.New("it gave no answer")
	}
}

// NoNetwork is the fetch.Policy of a frame that may reach no host.
type NoNetwork struct{}

// Permit implements fetch.Policy.
func (NoNetwork) Permit(context.Context, string) error {
	return errors.New("a compiler has no network")
}

// Permitted implements fetch.Policy.
func (NoNetwork) Permitted() (origins []string, all bool) { return nil, false }
