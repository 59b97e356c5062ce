//go:build !js

package cli

import "github.com/spf13/cobra"

// traceCommands are adapters, trace and flow.
func (p *program) traceCommands() []*cobra.Command { return nil }
