package mcp

import (
	"slices"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

var (
	namesKey  = pattern.Lazy(`(?i)key|token|secret|passw|credential|cookie|bearer|auth(?:$|[^o]|oriz)|(?:^|[_-])pat$`)
	password  = pattern.Lazy(`://[^/:@]*:([^/@]+)@`)
	randomRun = pattern.Lazy(`[A-Za-z0-9]{24,}`)
)

// MayHoldKeys reports whether a typed line adds a server, and so is kept out of the history.
func MayHoldKeys(line string) bool {
	words := strings.Fields(strings.ToLower(line[:min(len(line), 100)]))
	return len(words) > 2 && words[0] == "/mcp" && words[1] == "add"
}

// NamesKey reports whether the name of a variable, a header or an option says that its value is a key.
func NamesKey(name string) bool { return namesKey().MatchString(name) }

// Hide takes a server's keys, and some others, out of a text, such as an error that quotes its address.
func (s Server) Hide(text string, others ...string) string {
	keys := append(s.keys(), others...)
	slices.SortFunc(keys, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	for _, key := range keys {
		if looksLikeKey(key) {
			text = strings.ReplaceAll(text, key, "[hidden]")
		}
	}
	return text
}

// keys lists the values that have a key's name, the passwords of addresses, and long runs of letters and digits on the command line.
func (s Server) keys() []string {
	keys := []string{s.ClientSecret}
	add := func(name, value string) {
		if NamesKey(name) {
			keys = append(keys, value[strings.LastIndexByte(value, ' ')+1:]) // after "Bearer"
		}
		if match := password().FindStringSubmatch(value); match != nil {
			keys = append(keys, match[1])
		}
	}
	for _, pairs := range []map[string]string{s.Headers, s.Env} {
		for name, value := range pairs {
			add(name, value)
		}
	}
	option := ""
	for _, word := range append([]string{s.URL}, s.Args...) {
		if add(option, word); strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			option = word
		} else {
			option = ""
		}
		for _, pair := range strings.FieldsFunc(word, func(r rune) bool { return r == '?' || r == '&' }) {
			if at := strings.IndexAny(pair, "=:"); at > 0 {
				add(pair[:at], pair[at+1:])
			}
		}
		for _, run := range randomRun().FindAllString(word, -1) {
			if strings.ContainsAny(run, "0123456789") {
				keys = append(keys, run)
			}
		}
	}
	return keys
}

// looksLikeKey spares a plain word, a path and a variable, which a result may hold for other reasons.
func looksLikeKey(value string) bool {
	return (len(value) >= 12 || len(value) >= 6 && strings.ContainsAny(value, "0123456789-_")) && !strings.ContainsAny(value[:1], "/-") && !strings.Contains(value, "${")
}

// AskForKeys puts an input in the place of each header and variable that holds a key.
func (d *Definition) AskForKeys() {
	if d.ClientSecret != "" {
		d.ClientSecret = "${input:client secret}"
	}
	for _, pairs := range []map[string]string{d.Headers, d.Env} {
		for name, value := range pairs {
			if NamesKey(name) && !strings.Contains(value, "${") {
				pairs[name] = value[:strings.LastIndexByte(value, ' ')+1] + "${input:" + name + "}"
			}
		}
	}
}
