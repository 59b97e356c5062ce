package command

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// gojq copies an object or an array at each change, so a reduce that builds one takes the square of its length.
// Here the updates in the body of a reduce or a foreach are rewritten to go through an accumulator, $_a,
// which changes in place what nothing else can see. All other parts of the body go through _shared.

// accumulatorPrelude holds what the rewritten filters call, besides accumulatorFunctions, and a builtin to be rewritten.
const accumulatorPrelude = `
	def _shared($a; f): [f] | _share($a)[];
	def _round($a; f): _begin($a) | (f | _keep($a)), (_end($a) | empty);
	def _append($a; $more): _join($a; $more) // (. + $more);
	def _update($a; paths; inPlace; copying):
		[path(paths)] as $all
		| if _is_plain($all) then [getpath($all[0]) | inPlace] as $new | _set($a; $all[0]; $new)
		  else _shared($a; getpath($all[]) |= copying) end;
	def _delete($a; paths):
		[path(paths)] as $all | if _is_plain($all) then _set($a; $all[0]; []) else _shared($a; delpaths($all)) end;
	def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
	def INDEX(key): INDEX(.[]; key);
	.`

// mayAccumulate spares most filters the time that rewriting takes.
func mayAccumulate(filter string) bool {
	return strings.Contains(filter, "reduce") || strings.Contains(filter, "foreach") || strings.Contains(filter, "INDEX")
}

// accumulateInPlace rewrites the reduce and foreach terms of a filter, unless it has redefined a builtin that this relies on.
func accumulateInPlace(query *gojq.Query) {
	shadowed := false
	eachNode(reflect.ValueOf(query), func(def *gojq.FuncDef) {
		shadowed = shadowed || slices.Contains([]string{"del", "setpath", "getpath", "first", "not"}, def.Name)
	})
	if !shadowed {
		prelude, _ := gojq.Parse(accumulatorPrelude) // a constant, and tested
		query.FuncDefs = append(prelude.FuncDefs, query.FuncDefs...)
		eachNode(reflect.ValueOf(query), rewriteLoop)
	}
}

func rewriteLoop(term *gojq.Term) {
	var loop string
	if r := term.Reduce; r != nil && isWorthRewriting(r.Start, r.Update, r.Patterns) {
		loop = fmt.Sprintf("reduce (%s) as %s (%s; _round($_a; %s))", r.Query, r.Patterns[0], r.Start, step(r.Update))
	} else if f := term.Foreach; f != nil && f.Extract != nil && isWorthRewriting(f.Start, f.Update, f.Patterns) {
		loop = fmt.Sprintf("foreach (%s) as %s (%s; _round($_a; %s); (%s) | _shared($_a; .))", f.Query, f.Patterns[0], f.Start, step(f.Update), f.Extract)
	} else {
		return
	}
	if rewritten, err := gojq.Parse("_accumulator as $_a | " + loop); err == nil {
		*term = gojq.Term{Type: gojq.TermTypeQuery, Query: rewritten, SuffixList: term.SuffixList}
	}
}

// isWorthRewriting leaves a sum alone, which would only be slowed.
func isWorthRewriting(start, body *gojq.Query, patterns []*gojq.Pattern) bool {
	isSum := start.Term != nil && start.Term.Type == gojq.TermTypeNumber
	return !isSum && isSimple(patterns) && inPlace(body) != ""
}

// isSimple is true of one pattern that holds no filter.
func isSimple(patterns []*gojq.Pattern) bool {
	simple := len(patterns) == 1
	eachNode(reflect.ValueOf(patterns), func(*gojq.Query) { simple = false })
	return simple
}

// step rewrites a filter whose input and output are the accumulated value.
func step(q *gojq.Query) string {
	if q == nil || isIdentity(q) {
		return "."
	}
	if rewritten := inPlace(q); rewritten != "" {
		return "(" + rewritten + ")"
	}
	return shared(q)
}

func shared(q any) string { return fmt.Sprintf("_shared($_a; %s)", q) }

func isIdentity(q *gojq.Query) bool { return q.String() == "." }

// updates reports whether any of the steps changes something in place.
func updates(steps ...string) bool {
	for _, s := range steps {
		if strings.HasPrefix(s, "(") {
			return true
		}
	}
	return false
}

// inPlace is step for a filter that holds an update, and "" for any other.
func inPlace(q *gojq.Query) string {
	if len(q.FuncDefs) > 0 {
		return ""
	}
	if q.Term != nil {
		return termInPlace(q.Term)
	}
	switch q.Op {
	case gojq.OpPipe:
		return pipeInPlace(q)
	case gojq.OpAdd:
		if left := step(q.Left); left == "." || updates(left) {
			return fmt.Sprintf("%s as $_more | %s | _append($_a; $_more)", shared(q.Right), left)
		}
	case gojq.OpAlt:
		if isIdentity(q.Left) {
			return fmt.Sprintf("if . then . else %s end", step(q.Right))
		}
	case gojq.OpAssign:
		return update(q.Left, q.Right, "$_new", "$_new")
	case gojq.OpUpdateAdd:
		return update(q.Left, q.Right, "_append($_a; $_new)", ". + $_new")
	case gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt:
		operation := ". " + strings.TrimSuffix(q.Op.String(), "=") + " $_new"
		return update(q.Left, q.Right, shared(operation), operation)
	case gojq.OpModify:
		change := step(q.Right)
		if !updates(change) {
			change = shared(fmt.Sprintf("first(%s)", q.Right))
		}
		return fmt.Sprintf("_update($_a; %s; %s; %s)", q.Left, change, q.Right)
	}
	return ""
}

func update(paths, value *gojq.Query, inPlace, copying string) string {
	return fmt.Sprintf("%s as $_new | _update($_a; %s; %s; %s)", shared(value), paths, inPlace, copying)
}

func pipeInPlace(q *gojq.Query) string {
	right := step(q.Right)
	if len(q.Patterns) == 0 {
		if left := step(q.Left); updates(left, right) {
			return left + " | " + right
		}
	} else if isSimple(q.Patterns) && updates(right) {
		return fmt.Sprintf("%s as %s | %s", shared(q.Left), q.Patterns[0], right)
	}
	return ""
}

func termInPlace(t *gojq.Term) string {
	switch {
	case len(t.SuffixList) > 0:
	case t.Type == gojq.TermTypeQuery:
		return inPlace(t.Query)
	case t.If != nil:
		return ifInPlace(append([]*gojq.IfElif{{Cond: t.If.Cond, Then: t.If.Then}}, t.If.Elif...), t.If.Else)
	case t.Func != nil && t.Func.Name == "del" && len(t.Func.Args) == 1:
		return fmt.Sprintf("_delete($_a; %s)", t.Func.Args[0])
	case t.Func != nil && t.Func.Name == "setpath" && len(t.Func.Args) == 2:
		return fmt.Sprintf("%s as $_new | %s as $_path | _update($_a; getpath($_path); $_new; $_new)", shared(t.Func.Args[1]), shared(t.Func.Args[0]))
	case t.Reduce != nil && isIdentity(t.Reduce.Start) && isSimple(t.Reduce.Patterns):
		if body := step(t.Reduce.Update); updates(body) {
			items := shared(fmt.Sprintf("[%s]", t.Reduce.Query))
			return fmt.Sprintf("%s as $_items | reduce $_items[] as %s (.; _round($_a; %s))", items, t.Reduce.Patterns[0], body)
		}
	}
	return ""
}

// ifInPlace shares no more of a condition than whether it holds.
func ifInPlace(branches []*gojq.IfElif, otherwise *gojq.Query) string {
	text, steps := "", []string{step(otherwise)}
	for _, branch := range branches {
		steps = append(steps, step(branch.Then))
		text += fmt.Sprintf("elif %s then %s ", shared(fmt.Sprintf("(%s) | not | not", branch.Cond)), steps[len(steps)-1])
	}
	if !updates(steps...) {
		return ""
	}
	return strings.TrimPrefix(text, "el") + "else " + steps[0] + " end"
}
