package sandbox

import (
	"path"
	"slices"
	"strings"
)

const quotes = "\"'`"

// mentions guesses which files an app's code could ask for at run time.
type mentions struct {
	code, entry string
	home        string          // the page that "/" leads to
	folders     map[string]bool // what reaches has found
}

// mean reports whether the code could mean a file: by its name, as an import with no ending,
// or by a name put together at run time from its folder or, under the page's folder, its ending.
func (m mentions) mean(file string) bool {
	folder, base, ending := path.Dir(file), path.Base(file), path.Ext(file)
	stem := "/" + strings.TrimSuffix(base, ending) // TypeScript imports game.ts as game.js too
	switch {
	case file == m.home && m.has(`href="/"`, "href='/'", `href="/#`, `href = "/"`, `href="./"`, `href="../"`):
		return true
	case !m.reaches(folder):
		return false
	case m.has(base, strings.ReplaceAll(base, " ", "%20")):
		return true
	case slices.Contains([]string{".js", ".jsx", ".mjs", ".ts", ".tsx"}, ending) && m.ends(stem, stem+".js"):
		return true
	case !under(folder, m.entry) && (m.opens(folder) || strings.HasPrefix(base, "index.") && m.ends("/"+path.Base(folder))):
		return true
	}
	return ending != "" && under(path.Dir(m.entry), file) && m.completes(ending)
}

// completes reports whether the code puts an ending on a name that it computes. accept=".csv" does not.
func (m mentions) completes(ending string) bool {
	return m.ends("}"+ending) || strings.ContainsFunc(quotes, func(quote rune) bool {
		text := string(quote) + ending + string(quote)
		return m.has("+"+text, "+ "+text)
	})
}

// reaches reports whether the code names the way to a folder. Without this,
// one app's "index.html" or "data.csv" would bring in that of every other app.
func (m mentions) reaches(folder string) bool {
	found, known := m.folders[folder]
	if !known {
		name, parent := path.Base(folder), path.Dir(folder)
		named := name == "public" || m.has(name+"/", strings.ReplaceAll(name, " ", "%20")+"/") || m.ends("/"+name, `"`+name, "'"+name, "`"+name)
		found = under(folder, m.entry) || m.reaches(parent) && (named || !under(parent, m.entry) && m.opens(parent))
		m.folders[folder] = found
	}
	return found
}

// opens reports whether the code goes on from a folder with a name that it computes.
func (m mentions) opens(folder string) bool {
	return m.ends(path.Base(folder)+"/") || m.has(path.Base(folder)+"/${")
}

func (m mentions) has(signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(m.code, sign) })
}

// ends reports whether a string in the code ends with one of the signs.
func (m mentions) ends(signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool {
		return strings.ContainsFunc(quotes, func(quote rune) bool { return m.has(sign + string(quote)) })
	})
}
