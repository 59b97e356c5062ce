package command

import (
	"regexp"
	"strings"
	"unicode"
)

// firstWord splits text at its first run of white space.
func firstWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func is(word, want string) bool { return strings.EqualFold(word, want) }

// cutFlag takes "--flag VALUE" or "--flag=VALUE" off the end of a command's arguments.
// Phones turn two hyphens into a dash.
func cutFlag(args, flag string) (rest, value string, found bool) {
	match := regexp.MustCompile(`(?is)^(.*?)\s*(?:^|\s)(?:--|—|–)` + flag + `(?:[\s=]+(.*))?$`).FindStringSubmatch(args)
	if match == nil {
		return unquoted(args), "", false
	}
	return unquoted(match[1]), unquoted(match[2]), true
}

func unquoted(text string) string {
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

func words(options ...string) func(*call) []string {
	return func(*call) []string { return options }
}
