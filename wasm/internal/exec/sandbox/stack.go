package sandbox

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"buttercup/wasm/internal/text/pattern"
)

// maxFrames is how much of a stack a model is shown.
const maxFrames = 4

// Locator names the place in the user's code for a position that a browser
// reported. It returns "" for code that is not theirs: packages, and the sandbox's own.
type Locator func(script string, line, column int) string

// stackFrame matches "at name (script:1:2)", "at script:1:2" and "name@script:1:2".
var stackFrame = pattern.Lazy(`^\s*(?:at )?(?:async )?(?:(.+?) \(|([^\s@:]*)@)?(\S+?):(\d+):(\d+)\)?$`)

// trace keeps the frames of a browser's stack that lie in the user's code, each on a line of its own.
func trace(stack string, locate Locator) string {
	var out strings.Builder
	seen := map[string]bool{}
	for text := range strings.SplitSeq(stack, "\n") {
		frame := stackFrame().FindStringSubmatch(text)
		if frame == nil || len(seen) == maxFrames {
			continue
		}
		line, _ := strconv.Atoi(frame[4])
		column, _ := strconv.Atoi(frame[5])
		if place := locate(frame[3], line, column); place != "" && !seen[place] {
			seen[place] = true
			out.WriteString("\n    at " + place)
		}
	}
	return out.String()
}

// locateWithin gives true places to a stack that is part of a message, as in React 18's and in a logged error.stack.
func locateWithin(text string, locate Locator) string {
	if !strings.Contains(text, "linked:") {
		return text
	}
	var kept []string
	for line := range strings.SplitSeq(text, "\n") {
		if !strings.HasPrefix(line, "    at ") || !stackFrame().MatchString(line) {
			kept = append(kept, line)
		} else if place := trace(line, locate); place != "" {
			kept = append(kept, place[1:])
		}
	}
	return strings.Join(kept, "\n")
}

// locateInBody finds places in the body of a function, which the runner puts
// after one line of its own. A model cannot count lines, so each is quoted.
func locateInBody(code string) Locator {
	lines := strings.Split(code, "\n")
	return func(script string, line, _ int) string {
		if script != "run_js" && !strings.HasPrefix(script, "blob:") {
			return ""
		}
		line = min(max(line-1, 1), len(lines))
		return fmt.Sprintf("line %d: %s", line, clip(strings.TrimSpace(lines[line-1]), 160))
	}
}

var handlerAttribute = pattern.Lazy(`(?i)\son[a-z]+\s*=`)

// handlerLine gives the line of an inline event handler such as onclick, or 0. In a
// document that a script wrote, Chromium counts no lines: its column is an offset into the whole.
func handlerLine(document string, line, column int) int {
	if lines := strings.Split(document, "\n"); line > 1 {
		if line <= len(lines) && handlerAttribute().MatchString(" "+lines[line-1]) {
			return line
		}
		return 0
	}
	units := utf16.Encode([]rune(document))
	before := string(utf16.Decode(units[:min(column, len(units))]))
	found := handlerAttribute().FindAllStringIndex(before, -1)
	if len(found) == 0 {
		return 0
	}
	return 1 + strings.Count(before[:found[len(found)-1][0]+1], "\n")
}
