package command

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// A named file is one as the user spelt it.
type named struct {
	name string
	overlay.Info
}

type lister struct {
	*call
	all, almostAll, long, human, recursive, reverse, bySize, classify, slash *bool
	started                                                                  bool
}

func ls(c *call) error {
	c.errorStatus = 2
	l := lister{
		call: c, all: c.on("a all"), almostAll: c.on("A almost-all"), long: c.on("l"), human: c.on("h human-readable"),
		recursive: c.on("R recursive"), reverse: c.on("r reverse"), bySize: c.on("S"), classify: c.on("F classify"), slash: c.on("p"),
	}
	itself, byTime := c.on("d directory"), c.on("t")
	c.accept("1")
	c.acceptColor()
	if err := c.parse(0); err != nil {
		return err
	}
	if *byTime {
		c.Fail(0, "ls: files have no times here, so -t sorts by name")
	}
	var files, folders []named
	for _, name := range orHere(c.args) {
		switch info, err := c.stat(name); {
		case err != nil:
			c.reportError("cannot access '%s': %v", name, err)
		case info.IsDir() && !*itself:
			folders = append(folders, named{name, info})
		default:
			files = append(files, named{name, info})
		}
	}
	l.show(files)
	l.started = len(files) > 0
	for _, folder := range l.sorted(folders) {
		l.folder(folder, len(c.args) > 1 || *l.recursive)
	}
	return nil
}

func orHere(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}

func (l *lister) sorted(files []named) []named {
	slices.SortFunc(files, func(a, b named) int {
		if *l.bySize && a.Size() != b.Size() {
			return cmp.Compare(b.Size(), a.Size())
		}
		return strings.Compare(a.name, b.name)
	})
	if *l.reverse {
		slices.Reverse(files)
	}
	return files
}

func (l *lister) folder(folder named, titled bool) {
	if l.started {
		l.print("\n")
	}
	if l.started = true; titled {
		l.print(folder.name, ":\n")
	}
	var files []named
	if *l.all {
		files = []named{{".", folder.Info}, {"..", folder.Info}}
	}
	for _, child := range l.children(folder.name) {
		if *l.all || *l.almostAll || !strings.HasPrefix(child.Name(), ".") {
			files = append(files, named{child.Name(), child})
		}
	}
	if *l.long {
		var blocks int64
		for _, file := range files {
			blocks += kilobytes(file.Size())
		}
		l.printf("total %d\n", blocks)
	}
	l.show(files)
	for _, file := range files {
		if *l.recursive && file.IsDir() && file.name != "." && file.name != ".." {
			l.folder(named{join(folder.name, file.name), file.Info}, true)
		}
	}
}

func (l *lister) show(files []named) {
	width := 0
	for _, file := range files {
		width = max(width, len(sizeText(file.Size(), *l.human)))
	}
	for _, file := range l.sorted(files) {
		if *l.long {
			l.printf("%s 1 agent agent %*s Jan  1  1970 ", file.Mode(), width, sizeText(file.Size(), *l.human))
		}
		if l.print(file.name); file.IsDir() && (*l.classify || *l.slash) {
			l.print("/")
		}
		l.print("\n")
	}
}

// children lists a folder, or reports why not. It lists nothing once the command is stopped, which ends any walk.
func (c *call) children(folder string) []overlay.Info {
	if c.stopped() != nil {
		return nil
	}
	infos, err := c.Files.ReadDir(c.Path(folder))
	if err != nil {
		c.reportError("%s: %v", folder, err)
	}
	return infos
}

func kilobytes(size int64) int64 { return (size + 1023) / 1024 }

func sizeText(size int64, human bool) string {
	if !human || size < 1024 {
		return strconv.FormatInt(size, 10)
	}
	value, units := float64(size)/1024, "KMG"
	for value >= 1024 && len(units) > 1 {
		value, units = value/1024, units[1:]
	}
	if value < 10 {
		return fmt.Sprintf("%.1f%c", math.Ceil(value*10)/10, units[0])
	}
	return fmt.Sprintf("%.0f%c", math.Ceil(value), units[0])
}

// du counts the bytes in files, since there are no disk blocks.
func du(c *call) error {
	summary, all, human, exact := c.on("s summarize"), c.on("a all"), c.on("h human-readable"), c.on("b bytes")
	deepest, grand := c.number("d max-depth", math.MaxInt), c.on("c total")
	c.accept("k")
	if err := c.parse(0); err != nil {
		return err
	}
	show := func(size int64, name string) {
		if !*human && !*exact {
			size = kilobytes(size)
		}
		c.print(sizeText(size, *human), "\t", name, "\n")
	}
	var measure func(name string, info overlay.Info, depth int) int64
	measure = func(name string, info overlay.Info, depth int) int64 {
		size := info.Size()
		if info.IsDir() {
			for _, child := range c.children(name) {
				size += measure(join(name, child.Name()), child, depth+1)
			}
		}
		if depth == 0 || !*summary && depth <= *deepest && (info.IsDir() || *all) {
			show(size, name)
		}
		return size
	}
	var total int64
	for _, name := range orHere(c.args) {
		if info, err := c.stat(name); err != nil {
			c.reportError("cannot access '%s': %v", name, err)
		} else {
			total += measure(name, info, 0)
		}
	}
	if *grand {
		show(total, "total")
	}
	return nil
}

func tree(c *call) error {
	all, onlyFolders, deepest, ignored := c.on("a"), c.on("d"), c.number("L", math.MaxInt), c.text("I", "")
	if err := c.parse(0); err != nil {
		return err
	}
	folders, files, ignores := 0, 0, anyGlob(strings.Split(*ignored, "|"))
	var draw func(name, indent string, depth int)
	draw = func(name, indent string, depth int) {
		children := slices.DeleteFunc(c.children(name), func(child overlay.Info) bool {
			return !*all && child.Name()[0] == '.' || *onlyFolders && !child.IsDir() || ignores(child.Name())
		})
		for i, child := range children {
			branch, below := "├── ", "│   "
			if i == len(children)-1 {
				branch, below = "└── ", "    "
			}
			if c.print(indent, branch, child.Name(), "\n"); !child.IsDir() {
				files++
			} else if folders++; depth < *deepest {
				draw(join(name, child.Name()), indent+below, depth+1)
			}
		}
	}
	for _, name := range orHere(c.args) {
		c.print(name, "\n")
		draw(name, "", 1)
	}
	c.printf("\n%d directories, %d files\n", folders, files)
	return nil
}

func stat(c *call) error {
	format := c.text("c format", "  File: %n\n  Size: %s\n  Type: %F")
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		info, err := c.stat(name)
		if err != nil {
			c.reportError("cannot stat '%s': %v", name, err)
			continue
		}
		text, err := fill(*format, map[byte]string{'n': name, 's': strconv.FormatInt(info.Size(), 10), 'F': kindName(info)})
		if err != nil {
			return err
		}
		c.print(text, "\n")
	}
	return nil
}

func kindName(info overlay.Info) string {
	switch {
	case info.IsDir():
		return "directory"
	case info.Size() == 0:
		return "regular empty file"
	}
	return "regular file"
}

// fill replaces each %x in a format.
func fill(format string, values map[byte]string) (string, error) {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(format, "%")
		if text.WriteString(before); !found || after == "" {
			return text.String(), nil
		}
		value, known := values[after[0]]
		if after[0] == '%' {
			value = "%"
		} else if !known {
			var names []string
			for letter := range values {
				names = append(names, "%"+string(letter))
			}
			slices.Sort(names)
			return "", fmt.Errorf("there is no %%%c here, only %s", after[0], strings.Join(names, " "))
		}
		text.WriteString(value)
		format = after[1:]
	}
}
