package document

import (
	"cmp"
	"strconv"
	"strings"
)

const listLevels = 9

// A list numbers paragraphs, so that "see clause 2.1" can be followed. Lists of one definition count on together.
type list struct {
	levels [listLevels]*node
	counts *[listLevels]int
	// restarts holds the number at which this list takes up a level, until it has.
	restarts map[int]int
}

// unstarted is the count of a level that has had no item since the level above it had one.
const unstarted = -1

func listsOf(numbering *node) map[string]*list {
	defined, lists := map[string]list{}, map[string]*list{}
	for _, n := range numbering.all("abstractNum") {
		l := list{counts: &[listLevels]int{}}
		l.define(n)
		l.reset(0)
		defined[n.attr("abstractNumId")] = l
	}
	for _, n := range numbering.all("num") {
		l, ok := defined[n.at("abstractNumId").attr("val")]
		if !ok {
			continue
		}
		l.define(n)
		l.restarts = map[int]int{}
		for _, override := range n.all("lvlOverride") {
			if start := override.at("startOverride"); start.name != "" {
				l.restarts[override.number("ilvl")] = start.number("val")
			}
		}
		lists[n.attr("numId")] = &l
	}
	return lists
}

func (l *list) define(n *node) {
	for _, level := range n.all("lvl") {
		if i := level.number("ilvl"); i >= 0 && i < listLevels {
			l.levels[i] = level
		}
	}
}

func (l *list) reset(from int) {
	for i := from; i < listLevels; i++ {
		l.counts[i] = unstarted
	}
}

func (l *list) setting(level int, name string) *node {
	return cmp.Or(l.levels[level], &node{}).at(name)
}

// next counts an item, and gives its indent and label.
func (l *list) next(level int) string {
	level = max(0, min(level, listLevels-1))
	for i := range level + 1 {
		if l.counts[i] == unstarted {
			l.counts[i] = l.setting(i, "start").number("val")
		} else if i == level {
			l.counts[i]++
		}
	}
	if start, ok := l.restarts[level]; ok {
		l.counts[level] = start
		delete(l.restarts, level)
	}
	l.reset(level + 1)
	label := l.setting(level, "lvlText").attr("val")
	if cmp.Or(l.setting(level, "numFmt").attr("val"), "bullet") == "bullet" || len(label) > maxFormat {
		label = "-"
	}
	for i := range level + 1 {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(l.counts[i], l.setting(i, "numFmt").attr("val")))
	}
	return strings.Repeat("  ", level) + label + " "
}

func numeral(n int, format string) (text string) {
	switch {
	case n < 1 || n > 3999:
		return strconv.Itoa(n)
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case strings.HasSuffix(format, "Roman"):
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, worth := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			text, n = text+strings.Repeat(signs[i], n/worth), n%worth
		}
	default:
		return strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
