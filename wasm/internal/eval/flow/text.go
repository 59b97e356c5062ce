package flow

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/phrase"
	"buttercup/wasm/internal/text/problem"
)

// searchedLines is how far into a text the nearest line is looked for.
const searchedLines = 5000

// textTest is what a file or the reply must be like. mismatch is empty for a text that is.
type textTest struct {
	text     string
	mismatch func(text string) string
}

// subject finds a text and the event that gave it, or says why there is none.
type subject func(*Run) (string, *trace.Event, error)

func about(name string, find subject, tests []textTest) (all []expectation) {
	for _, test := range tests {
		// A line that could not be read may hold a later reply, or a later change to the file.
		all = append(all, expectation{text: name + " " + test.text, upperBound: true, check: func(run *Run) *miss {
			text, origin, err := find(run)
			if err != nil {
				return &miss{found: err.Error(), near: origin}
			}
			if mismatch := test.mismatch(unixLines(text)); mismatch != "" {
				return &miss{found: mismatch, near: origin}
			}
			return nil
		}})
	}
	return all
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func contains(part string) textTest {
	return textTest{"contains " + quote(part), func(text string) string {
		if strings.Contains(text, unixLines(part)) {
			return ""
		}
		return nearestLine(text, part)
	}}
}

func lacks(part string) textTest {
	return textTest{"does not contain " + quote(part), func(text string) string {
		before, _, found := strings.Cut(text, unixLines(part))
		if !found {
			return ""
		}
		line, _, _ := strings.Cut(text[strings.LastIndexByte(before, '\n')+1:], "\n")
		return fmt.Sprintf("its line %d does: %s", strings.Count(before, "\n")+1, quote(strings.TrimSpace(line)))
	}}
}

func matches(re *regexp.Regexp) textTest {
	return textTest{"matches " + source(re), func(text string) string {
		if re.MatchString(text) {
			return ""
		}
		return nearestLine(text, strings.Trim(source(re), "/"))
	}}
}

// equals overlooks closing line ends, which YAML adds or drops by the way in which a text is quoted.
func equals(whole string) textTest {
	split := func(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") }
	return textTest{"equals " + quote(whole), func(text string) string {
		want, got := split(unixLines(whole)), split(text)
		for i := range min(len(want), len(got)) {
			if want[i] != got[i] {
				return fmt.Sprintf("its line %d is %s, not %s", i+1, quote(got[i]), quote(want[i]))
			}
		}
		if len(want) != len(got) {
			return fmt.Sprintf("it has %s, not %d", phrase.Count(len(got), "line"), len(want))
		}
		return ""
	}}
}

// nearestLine finds the line that holds the most of what was wanted.
func nearestLine(text, wanted string) string {
	wanted, _, _ = strings.Cut(strings.TrimSpace(wanted), "\n")
	found, least, number := "it is empty", math.MaxInt, 0
	for line := range strings.Lines(text) {
		if number++; number > searchedLines {
			break
		}
		line = phrase.Clip(strings.TrimSpace(line), 120)
		// What a line has besides costs half, or a short line would always be nearest.
		if distance := 2*apart(line, wanted) - max(len(line)-len(wanted), 0)*3/2; line != "" && distance < least {
			found, least = fmt.Sprintf("the nearest is its line %d, %s", number, quote(line)), distance
		}
	}
	return found
}

func finalReply(run *Run) (string, *trace.Event, error) {
	finals := run.Trace.Of(trace.FinalResponse)
	if status := run.Trace.Status(); status != trace.Completed {
		return "", run.Trace.Event(len(run.Trace.Events)), fmt.Errorf("there is no final reply: the run ends as %s", status)
	}
	return finals[len(finals)-1].Text, finals[len(finals)-1], nil
}

var (
	errNoFile         = errors.New("there is no such file")
	errContentUnknown = errors.New("the trace does not show what the file holds")
	errOutcomeUnknown = errors.New("the trace does not show what became of the file")
)

// fileText reads a file as the run left it. Of a saved trace, only the trace and the starting files tell.
func fileText(name string) subject {
	return func(run *Run) (string, *trace.Event, error) {
		changed := run.Trace.Files()
		origin := changed[name]
		start, started := run.start[name]
		if run.Files == nil {
			origin = latestChange(changed, name)
			if cause, err := run.whyUnknown(name, origin); err != nil {
				return "", cause, err
			}
		}
		switch {
		case run.Files != nil:
			text, err := readText(run.Files, name)
			if !errors.Is(err, fs.ErrNotExist) {
				return text, origin, err
			}
		case origin == nil && started:
			return start, nil, nil
		case origin == nil || origin.Artifact.Change == trace.Deleted:
		case origin.Artifact.Content == nil:
			return "", origin, errContentUnknown
		default:
			return *origin.Artifact.Content, origin, nil
		}
		switch {
		case origin != nil:
			return "", origin, fmt.Errorf("%w; it was last %s", errNoFile, origin.Artifact.Change)
		case len(changed) == 0:
			return "", nil, errNoFile
		}
		nearest := problem.Nearest(name, slices.Sorted(maps.Keys(changed)))
		return "", changed[nearest], fmt.Errorf("%w; the nearest that the run changed is %s", errNoFile, trace.Excerpt(nearest))
	}
}

// latestChange is the last event that changed a file, which may be the removal of a folder above it.
func latestChange(changed map[string]*trace.Event, name string) *trace.Event {
	latest := changed[name]
	for above := path.Dir(name); above != path.Dir(above); above = path.Dir(above) {
		if e := changed[above]; e != nil && e.Artifact.Change == trace.Deleted && (latest == nil || e.Number > latest.Number) {
			latest = e
		}
	}
	return latest
}

func readText(files fs.FS, name string) (string, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is a folder, or no ordinary file")
	}
	if err := vfs.CheckSize(name, info.Size()); err != nil {
		return "", err
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	return vfs.Text(data)
}

func fileExists(name string, wanted bool) expectation {
	text := name + " exists"
	if !wanted {
		text = name + " does not exist"
	}
	return expectation{text: text, upperBound: true, check: func(run *Run) *miss {
		_, origin, err := fileText(name)(run)
		switch missing := errors.Is(err, errNoFile); {
		case missing && wanted, errors.Is(err, errOutcomeUnknown):
			return &miss{found: err.Error(), near: origin}
		case !missing && !wanted:
			return &miss{found: "it does", near: origin}
		}
		return nil
	}}
}
