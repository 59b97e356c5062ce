package mcp

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/text/pattern"
)

var variable = pattern.Lazy(`\$\{(env:|input:)?([^{}]+?)(:-[^{}]*)?\}`)

// Variable is a ${…} of a Definition.
type Variable struct {
	// Name has no env: or input: before it.
	Name string
	// IsInput is true if the user is to be asked for it.
	IsInput bool
	// HasDefault is true of ${NAME:-DEFAULT}, also where that is empty.
	HasDefault bool
	Input
}

// IsSecret reports whether its value is kept out of sight.
func (v Variable) IsSecret() bool { return v.IsInput && !v.Plain || NamesKey(v.Name) }

// Expand gives the server with each variable replaced by its value. A value is not expanded again.
func (d Definition) Expand(value func(Variable) (string, error)) (_ Server, envFile string, err error) {
	expand := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(written string) (found string) {
			match := variable().FindStringSubmatch(written)
			v := Variable{Name: match[2], IsInput: match[1] == "input:", HasDefault: match[3] != "", Input: d.Inputs[match[2]]}
			if v.Default = cmp.Or(strings.TrimPrefix(match[3], ":-"), v.Default); err == nil {
				found, err = value(v)
			}
			return found
		})
	}
	s := d.Server
	s.Args, s.Headers, s.Env, envFile = slices.Clone(s.Args), maps.Clone(s.Headers), maps.Clone(s.Env), d.EnvFile
	for _, field := range []*string{&s.URL, &s.ClientID, &s.ClientSecret, &s.Command, &s.Dir, &envFile} {
		*field = expand(*field)
	}
	for i, arg := range s.Args {
		s.Args[i] = expand(arg)
	}
	for _, pairs := range []map[string]string{s.Headers, s.Env} {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			pairs[key] = expand(pairs[key])
		}
	}
	return s, envFile, cmp.Or(err, s.Check())
}

// Place says where a server is: its address without what may be a key, or its command line.
func (s Server) Place() string {
	if s.Transport != Stdio {
		return regexp.MustCompile(`(//)[^/]*@|[?#].*`).ReplaceAllString(s.URL, "$1")
	}
	words := append([]string{s.Command}, s.Args...)
	for i, word := range words {
		if strings.ContainsFunc(word, func(r rune) bool { return r <= ' ' || r > '~' }) {
			words[i] = strconv.QuoteToASCII(word) // so that no character hides or reorders the rest
		}
	}
	return strings.Join(words, " ")
}

// Whole shows all that a definition would do, for the user who is to confirm it.
func (d Definition) Whole() string {
	lines := []string{d.Place()}
	if d.URL != "" {
		lines[0] = strings.Trim(strconv.QuoteToASCII(d.URL), `"`)
	}
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+" "+strconv.QuoteToASCII(value))
		}
	}
	add("in the folder", d.Dir)
	add("with the variables of", d.EnvFile)
	add("as the client", d.ClientID)
	add("with the secret", d.ClientSecret)
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		add("with the variable", key+"="+d.Env[key])
	}
	for _, key := range slices.Sorted(maps.Keys(d.Headers)) {
		add("with the header", key+": "+d.Headers[key])
	}
	return strings.Join(lines, "\n")
}
