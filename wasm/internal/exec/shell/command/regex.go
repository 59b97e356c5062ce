package command

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"mvdan.cc/sh/v3/pattern"
)

// A dialect is a way of writing regular expressions.
type dialect int

const (
	basic dialect = iota
	extended
	perl
	fixed
)

// A regex runs on package regexp, in linear time, unless it needs back-references or Perl's look-around.
type regex struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// keptGroup marks the place of Perl's \K, from which a match is reported.
const keptGroup = "kept"

// compileRegex reads an expression, and sets it between before and after, which are in Go's syntax.
func compileRegex(source string, d dialect, before, after string) (re *regex, err error) {
	expr := source
	switch d {
	case fixed:
		expr = regexp.QuoteMeta(source)
	case basic, extended:
		if expr, err = fromPOSIX(source, d == basic); err != nil {
			return nil, err
		}
	}
	expr = before + "(?:" + expr + ")" + after
	linear, err := regexp.Compile(expr)
	if err == nil {
		if d != perl {
			linear.Longest()
		}
		return &regex{linear: linear}, nil
	}
	if d == perl || backReference.MatchString(expr) {
		expr = strings.NewReplacer(`\\`, `\\`, `\K`, "(?<"+keptGroup+">)").Replace(expr)
		if backtracking, err := regexp2.Compile(expr, regexp2.RE2); err == nil {
			return &regex{backtracking: backtracking}, nil
		}
	}
	cause, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), ": `")
	return nil, fmt.Errorf("%s in the pattern %s", cause, source)
}

var backReference = regexp.MustCompile(`\\[1-9]`)

func (re *regex) groups() int {
	if re.linear != nil {
		return re.linear.NumSubexp()
	}
	return len(re.backtracking.GetGroupNumbers()) - 1
}

func (re *regex) matches(text string) bool {
	if re.linear != nil {
		return re.linear.MatchString(text)
	}
	return re.find(text, 1) != nil
}

// find is regexp's FindAllStringSubmatchIndex.
func (re *regex) find(text string, most int) (all [][]int) {
	if re.linear != nil {
		return re.linear.FindAllStringSubmatchIndex(text, most)
	}
	match, err := re.backtracking.FindStringMatch(text)
	for ; match != nil && len(all) != most; match, err = re.backtracking.FindNextMatch(match) {
		var spans []int
		for _, group := range match.Groups() {
			start, length := -1, 0
			if len(group.Captures) > 0 {
				start, length = group.ByteRange()
			}
			if spans = append(spans, start, start+length); group.Name == keptGroup && start >= 0 {
				spans[0] = start
			}
		}
		all = append(all, spans)
	}
	if err != nil {
		panic(err) // its stack is full; Run reports it as the command's failure
	}
	return all
}

var (
	posixToken = regexp.MustCompile(`(?s)\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\x[[:xdigit:]]{2}|\\?.`)
	// GNU's escapes. Its letters and words are those of all Unicode.
	posixEscapes = map[string]string{
		`\<`: `\b`, `\>`: `\b`, `\b`: `\b`, `\B`: `\B`, "\\`": `\A`, `\'`: `\z`, `\n`: `\n`, `\t`: `\t`, `\r`: `\r`, `\f`: `\f`, `\v`: `\v`,
		`\w`: `[\p{L}\p{N}_]`, `\W`: `[^\p{L}\p{N}_]`, `\s`: `[\s\v]`, `\S`: `[^\s\v]`,
	}
	// Inside brackets a backslash stands for itself, but for the few escapes that sed knows.
	inBrackets = strings.NewReplacer("[:alpha:]", `\p{L}`, "[:alnum:]", `\p{L}0-9`, "[:upper:]", `\p{Lu}`, "[:lower:]", `\p{Ll}`,
		"[:", "[:", ":]", ":]", `\n`, `\n`, `\t`, `\t`, `\r`, `\r`, `\x`, `\x`, `\\`, `\\`, `\`, `\\`, "[", `\[`, "]", `\]`)
)

// fromPOSIX rewrites a basic or an extended expression in Go's syntax.
func fromPOSIX(source string, isBasic bool) (string, error) {
	tokens := posixToken.FindAllString(source, -1)
	for i, token := range tokens {
		if bare := strings.TrimPrefix(token, `\`); isBasic && len(bare) == 1 && strings.Contains("(){}|+?", bare) {
			tokens[i] = strings.TrimPrefix(`\`+token, `\\`) // in a basic expression it is the backslash that makes these special
		}
	}
	var expr strings.Builder
	for i, token := range tokens {
		opens := i == 0 || tokens[i-1] == "(" || tokens[i-1] == "|"
		closes := i == len(tokens)-1 || tokens[i+1] == ")" || tokens[i+1] == "|"
		switch {
		case token == "[" || token == `\`:
			return "", errors.New("unmatched " + token + " in the pattern " + source)
		case token[0] == '[':
			token = "[" + inBrackets.Replace(token[1:len(token)-1]) + "]"
		case token == "*" && (opens || tokens[i-1] == "^"), isBasic && (token == "^" && !opens || token == "$" && !closes):
			token = `\` + token
		case token == "," && i > 0 && tokens[i-1] == "{" && i+1 < len(tokens) && strings.Trim(tokens[i+1], "0123456789") == "":
			token = "0,"
		case posixEscapes[token] != "":
			token = posixEscapes[token]
		case token[0] == '\\' && !backReference.MatchString(token) && (token[1] != 'x' || len(token) == 2):
			token = regexp.QuoteMeta(token[1:])
		}
		expr.WriteString(token)
	}
	return expr.String(), nil
}

// compileGlob reads a pattern as find -name does. One that is faulty stands for itself.
func compileGlob(glob string, mode pattern.Mode) *regexp.Regexp {
	expr, faulty := pattern.Regexp(glob, mode|pattern.EntireString)
	re, err := regexp.Compile(expr)
	if faulty != nil || err != nil {
		return regexp.MustCompile("^" + regexp.QuoteMeta(strings.ToValidUTF8(glob, "")) + "$")
	}
	return re
}

// anyGlob returns a test for names that match one of the patterns.
func anyGlob(globs []string) func(name string) bool {
	var compiled []*regexp.Regexp
	for _, glob := range globs {
		compiled = append(compiled, compileGlob(glob, 0))
	}
	return func(name string) bool {
		return slices.ContainsFunc(compiled, func(re *regexp.Regexp) bool { return re.MatchString(name) })
	}
}
