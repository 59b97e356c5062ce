package guidance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheShapeOfDataHasItsFirstAndLastDay(t *testing.T) {
	d, _ := readData("a.csv", "day,state\n2025-07-01,open\n2025-05-01,shut\n2025-08-31,open\n2025-06-01,open\n")
	assert.Contains(t, d.shape("a"), "day runs from \"2025-05-01\" to \"2025-08-31\".\nstate is one of \"open\",\"shut\".")
}

func TestAProgramMustLookAtTheValuesThatARequestNames(t *testing.T) {
	log, _ := readData("a.log", "HTTP DENIED card=1\nHTTP OPENED card=2\n")
	assert.Equal(t, []condition{{"", "DENIED"}}, log.conditions("Which card was denied over http?"))
	table, _ := readData("a.csv", "kind,club\njunior,sail\nadult,sail\n")
	assert.Equal(t, []condition{{"kind", "junior"}}, table.conditions("How many juniors sail?"))

	assert.True(t, condition{"kind", "junior"}.isIn(`row.kind !== "adult"`))
	assert.False(t, condition{"", "DENIED"}.isIn("// Counts DENIED.\nreturn rows.length;"))
}

func TestAResultThatTheRequestWritesAnotherWayIsFound(t *testing.T) {
	for _, c := range [][3]string{
		{"Put the currency first, like EUR 5.00.", "5.00 EUR", "EUR 5.00"},
		{`Add dots, like "A.M."`, "AM", "A.M."},
		{`It gives "AM", and should give "A.M."`, "AM", ""},
		{"Is it on or not?", "no", ""},
	} {
		assert.Equal(t, c[2], respelling(c[0], c[1]), c[0])
	}
}

func TestALineThatOnlyGivesAValueIsKnown(t *testing.T) {
	for line, isPlain := range map[string]bool{`"A.M.";`: true, "5; // as wanted": true, "(n) => [1, 2];": true, "`A.M.`": true, "`${a}.`;": false, "n + 1;": false, "round(2);": false} {
		assert.Equal(t, isPlain, isPlainValue(line), line)
	}
}

func TestAListOfObjectsWithOneFieldGivesTheValuesUnlessTheRequestNamesIt(t *testing.T) {
	const result = `[{"name":"Ada"},{"name":"Bo"}]`
	assert.Equal(t, `["Ada","Bo"]`, unwrapped("Wer ist in Oslo?", result))
	assert.Equal(t, result, unwrapped("写成只含 name 字段的对象", result))
	for _, other := range []string{`{"a":{"n":1},"b":{"n":2}}`, `[{"a":1},{"b":2}]`, `[{"a":1},{}]`, `[{"a":1,"b":2},{"a":3,"b":4}]`} {
		assert.Equal(t, other, unwrapped("Who?", other))
	}
}

func TestATextFileIsTakenOutOfItsQuotes(t *testing.T) {
	for sent, want := range map[string]string{`"Oslo"`: "Oslo\n", `{"a.txt": "Oslo"}`: "Oslo\n", `{"city": "Oslo"}`: `{"city": "Oslo"}`} {
		assert.Equal(t, want, unquoted("a.txt", sent))
	}
}
