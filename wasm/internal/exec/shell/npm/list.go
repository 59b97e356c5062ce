package npm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"

	"buttercup/wasm/internal/exec/packages"
)

// listed is one row of `npm ls`.
type listed struct {
	name, label string
	below       []listed
}

func (m *manager) list(args []string) error {
	flags := newFlags()
	all, depth := flags.BoolP("all", "a", false, ""), flags.Int("depth", 0, "")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w. The flags here: --all --depth", err)
	}
	// A name that the project does not have itself is looked for all the way down.
	undeclared := slices.ContainsFunc(flags.Args(), func(name string) bool { return !slices.Contains(m.names(nil), name) })
	if !flags.Changed("depth") && (*all || undeclared) {
		*depth = math.MaxInt
	}
	var faults []error
	rows := m.rows(nil, *depth, map[string]bool{}, &faults)
	if flags.NArg() > 0 {
		rows = only(rows, flags.Args())
	}
	say(m.Process, "%s@%s %s", cmp.Or(m.project.Name, "project"), m.project.Version, path.Join("/", m.project.Folder))
	if len(rows) == 0 {
		rows = []listed{{label: "(empty)"}}
		if flags.NArg() > 0 {
			faults = append(faults, errors.New("the project has no such package"))
		}
	}
	m.draw(rows, "")
	return errors.Join(faults...)
}

func (m *manager) rows(from *packages.Package, depth int, seen map[string]bool, faults *[]error) (rows []listed) {
	names := m.names(from)
	found, errs := m.lookUpAll(from, names)
	for i, name := range names {
		if errs[i] != nil {
			rows, *faults = append(rows, listed{name: name, label: "UNMET DEPENDENCY " + name}), append(*faults, errs[i])
			continue
		}
		row := listed{name: name, label: found[i].ID()}
		if found[i].Name != name {
			row.label = name + "@npm:" + row.label
		}
		if seen[row.label] && from != nil {
			row.label += " deduped"
		} else if seen[row.label] = true; depth > 0 {
			row.below = m.rows(found[i], depth-1, seen, faults)
		}
		rows = append(rows, row)
	}
	return rows
}

// only keeps the rows that are, or lead to, one of names.
func only(rows []listed, names []string) (kept []listed) {
	for _, row := range rows {
		if row.below = only(row.below, names); row.below != nil || slices.Contains(names, row.name) {
			kept = append(kept, row)
		}
	}
	return kept
}

func (m *manager) draw(rows []listed, indent string) {
	for i, row := range rows {
		branch, below, fork := "├─", "│ ", "─"
		if i == len(rows)-1 {
			branch, below = "└─", "  "
		}
		if row.below != nil {
			fork = "┬"
		}
		say(m.Process, "%s%s%s %s", indent, branch, fork, row.label)
		m.draw(row.below, indent+below)
	}
}
