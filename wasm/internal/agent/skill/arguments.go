package skill

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Prompt is what a model reads when the skill is used. The skill's files are
// named first, so that a text that is cut to fit a small window still says where the rest is.
func (s Skill) Prompt(files fs.FS, args string) string {
	const most = 50
	if s.Folder == "" {
		return s.Instructions(args)
	}
	text, listed := "This skill is in "+s.Folder+"/, and its relative paths start there.\n", 0
	_ = fs.WalkDir(files, s.Folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Dir(file) == s.Folder && strings.EqualFold(entry.Name(), "SKILL.md") {
			return nil
		}
		if listed++; listed > most {
			text += "- and more: use list\n"
			return fs.SkipAll
		}
		text += "- " + file + "\n"
		return nil
	})
	return text + "\n" + s.Instructions(args)
}

// Instructions is the body with the caller's arguments in place, by Claude Code's rules.
// Arguments that no placeholder takes follow the body.
func (s Skill) Instructions(args string) string {
	words, used := splitWords(args), false
	placeholder := regexp.MustCompile(`\\*\$(?:ARGUMENTS\[\d+\]|\w+)|\$\{CLAUDE_(?:SKILL|PROJECT)_DIR\}`)
	text := placeholder.ReplaceAllStringFunc(s.Body, func(found string) string {
		switch found {
		case "${CLAUDE_SKILL_DIR}":
			return s.Folder
		case "${CLAUDE_PROJECT_DIR}":
			return "."
		}
		backslashes, name, _ := strings.Cut(found, "$")
		position, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(name, "ARGUMENTS["), "]"), 10, 31)
		named, value := slices.Index(s.Arguments, name), ""
		switch {
		case err != nil && named < 0 && name != "ARGUMENTS":
			return found
		case backslashes == `\`:
			return "$" + name
		case name == "ARGUMENTS":
			value = args
		case err == nil && int(position) >= len(words):
			return found
		case err == nil:
			value = words[position]
		case named < len(words):
			value = words[named]
		}
		used = true
		return backslashes + value
	})
	if args != "" && !used {
		return fmt.Sprintf("%s\n\nArguments: %s", text, args)
	}
	return text
}

// splitWords splits at blanks outside quotes, as a shell does. An apostrophe in a word and a backslash in a path stay.
func splitWords(args string) []string {
	word := regexp.MustCompile(`(?:^|\s)'([^']*)'(?:\B|$)|(?:"[^"]*"|“[^”]*”|\\ |\S)+`)
	quoted := regexp.MustCompile(`"([^"]*)"|“([^”]*)”|\\( )`)
	var words []string
	for _, match := range word.FindAllStringSubmatchIndex(args, -1) {
		if match[2] >= 0 {
			words = append(words, args[match[2]:match[3]])
		} else {
			words = append(words, quoted.ReplaceAllString(args[match[0]:match[1]], "$1$2$3"))
		}
	}
	return words
}
