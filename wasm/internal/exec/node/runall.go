package node

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/text/pattern"
)

var (
	// aboutOrder matches the flags that say which scripts run side by side, or how they are labelled.
	aboutOrder  = pattern.Lazy(`^(-[psln]+|--(parallel|serial|sequential|silent|print-label|print-name|aggregate-output|max-parallel=\d+))$`)
	placeholder = pattern.Lazy(`\{([@*]|[1-9]\d*)\}`)
)

// runAll is npm-run-all, run-s and run-p. It runs the scripts one after another.
func runAll(ctx context.Context, p command.Process) (status int) {
	words, given := p.Args[1:], []string(nil)
	if at := slices.Index(words, "--"); at >= 0 {
		words, given = words[:at], words[at+1:]
	}
	names := scriptNames(findProject(p.Files, p.Dir).manifest)
	var lines []string
	goOn := false
	for _, word := range words {
		switch {
		case word == "-c" || word == "--continue-on-error":
			goOn = true
		case aboutOrder().MatchString(word):
		case strings.HasPrefix(word, "-"):
			return p.Fail(1, "%s: the flag %s is not available in ButterCup.", p.Args[0], word)
		default:
			matched, err := scriptLines(word, names, given)
			if err != nil {
				return p.Fail(1, "%s: %v", p.Args[0], err)
			}
			lines = append(lines, matched...)
		}
	}
	for _, line := range lines {
		if ended := p.Exec(ctx, withArgs(p, "sh", "-c", "npm run "+line)); ended != 0 {
			if status = p.Fail(1, "ERROR: %q exited with %d.", line, ended); !goOn || ctx.Err() != nil {
				break
			}
		}
	}
	return status
}

// scriptLines gives what follows `npm run` for each script that a task, such as "build:* -- {@}", means.
func scriptLines(task string, names, given []string) (lines []string, err error) {
	pattern, args, _ := strings.Cut(task, " ")
	args = placeholder().ReplaceAllStringFunc(args, func(mark string) string {
		var words []string
		for i, word := range given {
			if mark == "{@}" || mark == "{"+strconv.Itoa(i+1)+"}" {
				words = append(words, quoted(word))
			}
		}
		if mark == "{*}" {
			return quoted(strings.Join(given, " "))
		}
		return strings.Join(words, " ")
	})
	asPath := strings.NewReplacer(":", "/", "/", ":").Replace
	for _, name := range names {
		if doublestar.MatchUnvalidated(asPath(pattern), asPath(name)) {
			lines = append(lines, strings.TrimSpace(quoted(name)+" "+args))
		}
	}
	if lines == nil {
		return nil, fmt.Errorf("no script matches %q. The scripts are: %s", pattern, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return lines, nil
}

// scriptNames keeps the order of package.json, in which a pattern's scripts run.
func scriptNames(manifest []byte) (names []string) {
	var m struct{ Scripts json.RawMessage }
	_ = json.Unmarshal(manifest, &m) // a broken one has no scripts
	in := json.NewDecoder(bytes.NewReader(m.Scripts))
	for _, err := in.Token(); err == nil && in.More(); err = in.Decode(new(any)) {
		name, _ := in.Token() // it has been parsed once
		names = append(names, fmt.Sprint(name))
	}
	return names
}
