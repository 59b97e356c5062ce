package bundle

import (
	"bytes"

	"github.com/evanw/esbuild/pkg/api"

	"buttercup/wasm/internal/text/pattern"
)

// Routers reach the window's location through a variable (`win.location`) or a pattern (`{ location } = window`), which
// no define can match. So esbuild renames every property of that name, which tells them from text in strings and
// comments, and routeLocations then gives each its name back or sends it to the sandbox's stand-in.
const locationMark = "l0c$t10n"

// ofWindow matches the rest of a pattern that takes the window apart.
var ofWindow = pattern.Lazy(`^:[^{}]*\} = (window|globalThis|document)[;,)]`)

// markLocations prepares a build for routeLocations.
func markLocations(options *api.BuildOptions) {
	options.MangleProps, options.MangleCache = "^location$", map[string]any{"location": locationMark}
}

func routeLocations(code []byte) []byte {
	if !bytes.Contains(code, []byte(locationMark)) {
		return code
	}
	var out []byte
	for {
		before, after, found := bytes.Cut(code, []byte(locationMark))
		if out, code = append(out, before...), after; !found {
			return out
		}
		switch owner := ownerBefore(out); {
		case owner != "":
			if out = out[:len(out)-1]; bytes.HasSuffix(out, []byte("?")) {
				out = append(out, '.')
			}
			out = append(out, "["+owner+`===globalThis||`+owner+`===globalThis.document?"__location":"location"]`...)
		case ofWindow().Match(after[:min(len(after), 400)]):
			out = append(out, "__location"...)
		default:
			out = append(out, "location"...)
		}
	}
}

// ownerBefore gives the variable of code that ends in "name." or "name?.", which can be read twice without an effect.
func ownerBefore(code []byte) string {
	code, dotted := bytes.CutSuffix(code, []byte("."))
	code = bytes.TrimSuffix(code, []byte("?"))
	rest := bytes.TrimRightFunc(code, func(r rune) bool {
		return r == '_' || r == '$' || r == '#' || r >= 0x80 || ('0' <= r && r <= '9') || ('a' <= r|0x20 && r|0x20 <= 'z')
	})
	name := string(code[len(rest):])
	if !dotted || name == "super" || (bytes.HasSuffix(rest, []byte(".")) && !bytes.HasSuffix(rest, []byte("..."))) {
		return ""
	}
	return name
}
