package guidance_test

import (
	"fmt"
	"strings"
	"testing"
)

// counter is a class with some methods that only fill it, indented by a unit.
func counter(fillers int, unit string) string {
	text := "export class Counter {\n  /** Counts. */\n  add() {\n    this.n++;\n  }\n"
	for i := range fillers {
		text += fmt.Sprintf("\n  set%d() {\n    this.n = %d;\n  }\n", i, i)
	}
	return strings.ReplaceAll(text+"}\n", "  ", unit)
}

func TestAMethodIsPutInItsPlaceHoweverItIsSent(t *testing.T) {
	for _, reply := range []string{
		"add() {\n  this.n += 2;\n}\n",
		"  add() {\n    this.n += 2;\n  }\n",
		"function add() {\n  this.n += 2;\n}\n",
		"class Counter {\n  add() {\n    this.n += 2;\n  }\n  // ... the rest\n}\n",
	} {
		for _, before := range []string{counter(4, "  "), counter(20, "  "), counter(20, "\t")} {
			after := strings.Replace(before, "n++", "n += 2", 1)
			expect(t, "add() counts twice.", writing("a.js", reply), files{"a.js": before, "b.js": price}, files{"a.js": after}, "Changed")
		}
	}
}

func TestANewMethodGoesInsideItsClass(t *testing.T) {
	const half = "halve(times) {\n  this.n /= times;\n}\n"
	for _, reply := range []string{half, "export class Counter {\n  halve(times) {\n    this.n /= times;\n  }\n}\n"} {
		for _, unit := range []string{"  ", "\t"} {
			before := counter(20, unit)
			after := strings.TrimSuffix(before, "}\n") + strings.ReplaceAll("\n  halve(times) {\n    this.n /= times;\n  }\n}\n", "  ", unit)
			expect(t, "Add Counter.halve(times).", writing("a.js", reply), files{"a.js": before}, files{"a.js": after}, "Changed")
		}
	}
}

func TestAMethodThatTheModelHasNotSeenIsNotReplacedByItsGuess(t *testing.T) {
	before := counter(20, "  ")
	const reply = "class Counter {\n  add() {\n    this.n += 2;\n  }\n  set17() {\n    guess();\n  }\n}\n"
	expect(t, "add() counts twice.", writing("a.js", reply), files{"a.js": before}, files{"a.js": strings.Replace(before, "n++", "n += 2", 1)}, "Changed")
}

func TestAMethodIsFoundInEachStyle(t *testing.T) {
	for _, head := range []string{"add () {", "#add() {", "static async *add() {", "get add() {", "private add(): void {"} {
		before := strings.Replace(counter(20, "  "), "add() {", head, 1)
		for _, before := range []string{before, strings.Replace(before, "export class", "module.exports = class", 1)} {
			model := writing("a.ts", head+"\n  this.n += 2;\n}\n", "Which part", head)
			expect(t, "In a.ts, it counts twice in add.", model, files{"a.ts": before}, files{"a.ts": strings.Replace(before, "n++", "n += 2", 1)}, "Changed")
		}
	}
}

func TestASetterDoesNotReplaceItsGetter(t *testing.T) {
	before := strings.NewReplacer("add() {", "get size() {", "set0() {", "set size(n) {").Replace(counter(4, "  "))
	expect(t, "Keep the size.", writing("a.js", "set size(n) {\n  this.n = n;\n}\n"), files{"a.js": before}, files{"a.js": strings.Replace(before, "n = 0", "n = n", 1)}, "Changed")
}

func TestOnlyWhatIsAssignedToTheClassesNameBecomesAMethod(t *testing.T) {
	before := counter(20, "  ")
	assigned := func(object string) string { return object + ".halve = (times) => {\n  this.n /= times;\n};\n" }
	method := strings.TrimSuffix(before, "}\n") + "\n  halve(times) {\n    this.n /= times;\n  }\n}\n"
	expect(t, "Add counter.halve(times).", writing("a.js", assigned("counter")), files{"a.js": before}, files{"a.js": method}, "Changed")
	expect(t, "Add window.halve(times).", writing("a.js", assigned("window"), "Which part", "(a new part at the end)"), files{"a.js": before}, files{"a.js": before + "\n" + assigned("window")}, "Changed")
}
