package guidance

import (
	"cmp"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/text/pattern"
	"buttercup/wasm/internal/tools/patch"
)

// method is one that a model has written, by itself or in a sketch of its class.
type method struct {
	class, name string
	text        string // at the margin
	in          repomap.Block
}

// asFunction matches the head of a method that is written as a function.
var asFunction = pattern.Lazy(`(?m)^(?:export )?(async )?function +`)

var asAssignment = pattern.Lazy(`(?ms)^(\w+)\.(\w+) = (async )?(?:function ?)?(\([^\n]*\))(?: =>)? \{$(.*?^\});?`)

// withAssignedMethods writes as a method what a model has assigned to an object that is named for a class of a text, and is not there.
func withAssignedMethods(text, code string) string {
	return asAssignment().ReplaceAllStringFunc(code, func(assignment string) string {
		object, _, _ := strings.Cut(assignment, ".")
		if defined := repomap.Definitions(text); slices.Contains(defined, object) || !hasWord(strings.ToLower(text), "class "+strings.ToLower(object)) {
			return assignment
		}
		return asAssignment().ReplaceAllString(assignment, "${3}${2}${4} {${5}")
	})
}

// methodsIn finds the methods in a piece of JavaScript.
func methodsIn(code string) (methods []method) {
	lines := repomap.Lines(code)
	for _, b := range repomap.Blocks(lines) {
		for _, member := range repomap.Members(lines, b) {
			if repomap.MethodName(member.Head) != "" {
				methods = append(methods, method{b.Name, member.Name, atMargin(lines[member.Start:member.End]), b})
			}
		}
		text := atMargin(lines[b.Start:b.End])
		if strings.Contains(text, "this.") {
			text = asFunction().ReplaceAllString(text, "$1")
		}
		if name := repomap.MethodName(repomap.Blocks(repomap.Lines(text))[0].Head); name != "" {
			methods = append(methods, method{"", name, text, b})
		}
	}
	return methods
}

func atMargin(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line[min(repomap.Depth(line), repomap.Depth(lines[0])):])
	}
	return out.String()
}

// withMethods puts the methods of some pieces into their classes, and returns the other pieces too. A class keeps the members that they lack.
func withMethods(text, pieces string) (after, rest string) {
	var placed []repomap.Block
	for _, m := range methodsIn(pieces) {
		if with, ok := withMethod(text, m); ok && !isWholeClass(text, pieces, m) {
			text, placed = with, append(placed, m.in)
		}
	}
	lines := repomap.Lines(pieces)
	for _, b := range slices.Backward(slices.Compact(placed)) {
		lines = slices.Delete(lines, b.Start, b.End)
	}
	return text, strings.Join(lines, "")
}

// isWholeClass reports whether a method came in a class that has all the members which it had. That replaces the old one, fields and all.
func isWholeClass(text, pieces string, m method) bool {
	lines, written := repomap.Lines(text), m.in.Text(repomap.Lines(pieces))
	blocks := repomap.Blocks(lines)
	at := slices.IndexFunc(blocks, named(m.class))
	return at >= 0 && patch.Placeholder(blocks[at].Text(lines), written) == "" && !slices.ContainsFunc(repomap.Members(lines, blocks[at]), func(member repomap.Block) bool {
		return !strings.Contains(written, cmp.Or(member.Name, member.Head))
	})
}

// withMethod replaces the member of a method's name, or adds it to the last class that it can belong to.
func withMethod(text string, m method) (after string, ok bool) {
	lines := repomap.Lines(text)
	var last repomap.Block
	for _, class := range repomap.Blocks(lines) {
		if m.class == "" && class.Name == m.name {
			return "", false // it is a function
		}
		if m.class != "" && m.class != class.Name || !strings.HasSuffix(class.Head, "{") {
			continue
		}
		for _, member := range repomap.Members(lines, class) {
			if last = member; repomap.MethodName(member.Head) != m.name {
				continue
			}
			old := member.Text(lines)
			if patch.Placeholder(old, m.text) != "" {
				return text, true
			}
			written := repomap.Lines(m.text)
			with := comments(lines, member, written, repomap.Blocks(written)[0]) + patch.IndentedLike(old, m.text)
			return strings.Join(lines[:member.Start], "") + patch.Retyped(old, with) + strings.Join(lines[member.End:], ""), true
		}
	}
	added := patch.Retyped(last.Text(lines), patch.IndentedLike(last.Text(lines), m.text))
	return strings.Join(lines[:last.End], "") + "\n" + added + strings.Join(lines[last.End:], ""), last.End > 0
}

// methodApart takes the method that was asked for out of a reply. The others count if they are new, or the model has seen them.
func (j *job) methodApart(name, before string, part repomap.Block, code string) (own, others string) {
	lines := repomap.Lines(before)
	if !repomap.IsScript(name) || repomap.Depth(lines[part.Start]) == 0 {
		return "", ""
	}
	members := outline(before)
	for _, m := range methodsIn(code) {
		if at := slices.IndexFunc(members, named(m.name)); m.name == part.Name {
			written := repomap.Lines(m.text)
			own = atMargin(repomap.Lines(comments(lines, part, written, repomap.Blocks(written)[0]))) + m.text
		} else if at < 0 || j.holds(members[at].Text(lines)) {
			others += m.text
		}
	}
	return own, others + strings.Join(importsOf(code), "")
}
