package guidance

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/text/phrase"
)

const mostMutants = 24

// swaps are the usual slips of one token, the likeliest first: what is written, and what may have been meant.
var swaps = [][2]string{
	{" < ", " <= "}, {" <= ", " < "}, {" > ", " >= "}, {" >= ", " > "},
	{".floor(", ".ceil("}, {".ceil(", ".floor("}, {".floor(", ".round("}, {".ceil(", ".round("}, {".round(", ".floor("}, {".round(", ".ceil("},
	{".min(", ".max("}, {".max(", ".min("}, {".some(", ".every("}, {".every(", ".some("}, {".replace(", ".replaceAll("}, {".sort()", ".sort((a, b) => a - b)"},
	{".sort(", ".slice().sort("}, {".reverse(", ".slice().reverse("}, {"parseInt(", "parseFloat("}, {".startsWith(", ".includes("}, {".includes(", ".startsWith("},
	{" === ", " !== "}, {" !== ", " === "}, {" && ", " || "}, {" || ", " && "}, {" || ", " ?? "}, {"(!", "("}, {" !", " "},
	{" - 1", ""}, {" + 1", ""}, {" = 1;", " = 0;"}, {" = 0;", " = 1;"},
	{" + ", " - "}, {" - ", " + "}, {" * ", " / "}, {" / ", " * "}, {" < ", " > "}, {" > ", " < "}, {" <= ", " >= "}, {" >= ", " <= "},
	{" += ", " -= "}, {" -= ", " += "}, {" = ", " += "},
}

// These match a line with two sides that may have been mixed up: what comes first, one side, the sign, the other side and the rest.
var (
	branches   = pattern.Lazy(`^([^?/]* \? )([^?:;]+)( : )([^?:;,/\n]+)(;?\n)$`)
	difference = pattern.Lazy(`^([^/]*?(?:\(|=> |= |return ))([a-zA-Z_$][\w$.]*)( - )([a-zA-Z_$][\w$.]*)([);, \n].*\n?)$`)
)

// mutant is a file with one small change.
type mutant struct {
	path string
	line int
	text string // of that line
}

// mutate tries each small change of the code that a failing check runs, and keeps the first that makes all checks pass.
// A model copies such a fault however it is asked. The tries are one shell command, which leaves the files as they were.
func (j *job) mutate(best outcome, c checks, definitions []string) outcome {
	check := j.checkCommand(c)
	if check == "" || !j.has("shell") {
		return best
	}
	files := j.Files()
	mutants := j.mutants(definitions)
	if len(mutants) == 0 {
		return best
	}
	j.restore(j.base)
	result := j.do(call{"shell", map[string]any{"command": searchScript(mutants, check), "timeout_ms": 120_000}})[0]
	j.restoreAfterCommand()
	if match := passingMutant().FindStringSubmatch(result.Text); match != nil {
		n, _ := strconv.Atoi(match[1])
		m := mutants[min(n, len(mutants)-1)]
		before := j.file(m.path).Text
		lines := repomap.Lines(before)
		if original, _ := textOf(j.base, m.path); before == original { // or the user has typed into it
			lines[m.line] = m.text
			j.saveText(m.path, before, strings.Join(lines, ""))
		}
		if next := j.verify(c); next.failure == "" && next.gains > 0 {
			next.remarks = append(next.remarks, "The fix was found by trying small changes against that check, so read it.")
			return next
		}
	}
	j.restore(files)
	return best
}

// restoreAfterCommand takes back the texts that the last call has written, since tests ran there on code that was wrong on purpose.
func (j *job) restoreAfterCommand() {
	var written []string
	for _, m := range j.step.Request.Messages {
		if m.Role == llm.Tool {
			written = m.Files.Changed
		}
	}
	written = slices.DeleteFunc(slices.Clone(written), func(name string) bool {
		_, wasText := textOf(j.base, name)
		return !wasText && j.base.Version(name) != ""
	})
	for _, name := range written {
		j.touched, j.left[name] = append(j.touched, name), j.Files().Version(name)
	}
	j.restoreSome(j.base, written)
}

// checkCommand is a command of the shell that fails now and must succeed, or "".
func (j *job) checkCommand(c checks) string {
	if c.failing > 0 && j.assertion != "" && !c.onHost {
		if len(j.failing) > 0 && strings.Contains(j.file(j.failing[0]).Text, "node:test") {
			return "node --test " + phrase.ShellWord("./"+j.failing[0]) // the others run afterwards
		}
		return c.tests
	}
	if len(c.examples) != 1 || c.examples[0].before == "" || j.exporterOf(c.examples[0].name) == "" {
		return ""
	}
	e := c.examples[0]
	if j.askExpected(e); len(bare(e.expected)) < 2 || slices.Contains([]string{"true", "false", bare(e.before)}, bare(e.expected)) {
		return "" // a wrong change gives such a value by chance
	}
	program := fmt.Sprintf("import { %s } from %q;\nconst value = await %s;\nprocess.exit(String(value) === %q ? 0 : 1);", e.name, "./"+j.exporterOf(e.name), e.call, bare(e.expected))
	return "node --input-type=module -e " + phrase.ShellWord(program)
}

// mutants lists the changes of some short definitions, as they were before any attempt.
func (j *job) mutants(definitions []string) (found []mutant) {
	originals := j.linesOf(definitions)
	for _, swap := range swaps {
		for _, original := range originals {
			for _, text := range swapped(original.text, swap[0], swap[1]) {
				found = append(found, mutant{original.path, original.line, text})
			}
		}
	}
	var exchanged []mutant
	for _, original := range originals {
		for _, form := range []*regexp.Regexp{branches(), difference()} {
			if text := form.ReplaceAllString(original.text, "${1}${4}${3}${2}${5}"); text != original.text {
				exchanged = append(exchanged, mutant{original.path, original.line, text})
			}
		}
	}
	exchanged = exchanged[:min(len(exchanged), mostMutants/4)]
	return append(found[:min(len(found), mostMutants-len(exchanged))], exchanged...)
}

// linesOf lists the lines of those definitions, unchanged.
func (j *job) linesOf(definitions []string) (found []mutant) {
	for _, name := range definitions {
		path := j.project.Definers(name)[0]
		if !j.mayShow(path) || !repomap.IsScript(path) {
			continue
		}
		text, _ := textOf(j.base, path)
		lines := repomap.Lines(text)
		for _, b := range repomap.Blocks(lines) {
			if b.Name != name || b.End-b.Start > wholeLines {
				continue
			}
			for n := b.Start; n < b.End; n++ {
				found = append(found, mutant{path, n, lines[n]})
			}
		}
	}
	return found
}

var declaring = pattern.Lazy(`\b(?:const|let|var|function)\b`)

// swapped gives a line once for each place, outside strings and comments, at which one token can become another.
func swapped(line, from, to string) (lines []string) {
	if !strings.Contains(line, from) || strings.HasPrefix(strings.TrimSpace(line), "*") || from == " = " && declaring().MatchString(line) {
		return nil
	}
	prose := notCode().FindAllStringIndex(line, -1)
	for at := range len(line) {
		rest, found := strings.CutPrefix(line[at:], from)
		isLonger := found && (strings.HasSuffix(from, "1") && strings.IndexAny(rest, "0123456789.") == 0 || strings.HasSuffix(from, "!") && strings.HasPrefix(rest, "="))
		if found && !isLonger && !slices.ContainsFunc(prose, func(span []int) bool { return span[0] <= at && at < span[1] }) {
			lines = append(lines, line[:at]+to+rest)
		}
	}
	return lines
}

var passingMutant = pattern.Lazy(`(?m)^passes: (\d+)$`)

// searchScript prints the number of the first mutant with which a command succeeds.
func searchScript(mutants []mutant, check string) string {
	script := `# Try small changes, and put each back
try() {
  cp "$2" "$2~try"
  { head -n "$3" "$2~try"; printf '%s\n' "$4"; tail -n "+$(($3 + 2))" "$2~try"; } > "$2"
  timeout 15 ` + check + ` > /dev/null 2>&1 && passes=$1
  mv "$2~try" "$2"
  if [ -n "$passes" ]; then echo "passes: $passes"; exit; fi
}
`
	for n, m := range mutants {
		script += fmt.Sprintf("try %d %s %d %s\n", n, phrase.ShellWord("./"+m.path), m.line, phrase.ShellWord(strings.TrimSuffix(m.text, "\n")))
	}
	return script + "echo none passes"
}
