// Package guest lends the sandbox's console to the terminal program, so that a model reads the same output in both.
package guest

import _ "embed"

var (
	//go:embed inspect.js
	inspect string
	//go:embed watch.js
	watch string
)

// Console is the scripts that define Inspect and Watch.
func Console() string { return inspect + watch }
