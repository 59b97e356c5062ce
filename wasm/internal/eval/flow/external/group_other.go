//go:build !unix

package external

import "mvdan.cc/sh/v3/interp"

// groups leaves programs to the interpreter, which ends only those that it started itself.
type groups struct{}

func (*groups) handler(next interp.ExecHandlerFunc) interp.ExecHandlerFunc { return next }

func (*groups) kill() {}
