package packages

import "strings"

// readYarn reads both yarn 1's format and the YAML of later versions. In each, a line
// that is not indented lists ranges, and the "version" line below it answers them.
func (l lock) readYarn(text string) {
	var ranges []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(strings.ReplaceAll(line, `"`, ""), " \r\n")
		if heading, ok := strings.CutSuffix(line, ":"); ok && !strings.HasPrefix(line, " ") {
			ranges = strings.Split(heading, ", ")
			continue
		}
		version, ok := strings.CutPrefix(line, "  version")
		if version = strings.TrimLeft(version, ": "); !ok || !isExact(version) {
			continue
		}
		for _, key := range ranges {
			name, versions := splitVersion(key)
			if plain, ok := strings.CutPrefix(versions, "npm:"); ok && !strings.Contains(plain, "@") {
				versions = plain // later versions write the protocol before every range
			}
			if published, wanted := Unalias(name, versions); !strings.ContainsAny(wanted, ":/") {
				l.byRange[name+"@"+versions] = release{published, version}
			}
		}
	}
}
