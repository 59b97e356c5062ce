package task_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/agent/task"
	"buttercup/wasm/internal/storage/vfs"
)

func nine() time.Time { return time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC) }

func TestTimesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{"2030-01-31T09:00:00Z", "2030/1/31 10:00 +01:00", "2030-01-31t09:00:00.000z", " 1896080400 "} {
		got, err := task.ParseTime(text)
		require.NoError(t, err, text)
		assert.Equal(t, nine(), got.UTC(), text)
	}
	for text, cause := range map[string]string{"01/02/2030": "year first", "1896080400000": "milliseconds"} {
		_, err := task.ParseTime(text)
		assert.ErrorContains(t, err, cause)
	}
}

func TestACardKeepsAnotherProgramsKeys(t *testing.T) {
	cards, problems := task.Load(vfs.Memory(map[string]string{
		task.Folder + "/a.json": "\ufeff{\r\n\"Status\": \"PAUSED\", \"interval\": \"60\", \"owner\": {\"id\": 7}}",
		task.Folder + "/b.json": `{"name": "A"}`,
	}))
	require.Len(t, cards, 1)
	assert.Equal(t, []any{"a", task.Paused, time.Minute}, []any{cards[0].Name, cards[0].Status, cards[0].Interval})
	assert.Contains(t, string(cards[0].Change().Data), `"id": 7`)
	assert.ErrorContains(t, problems[0], "same name")
}

func TestACardWithAStartKeepsToItsBeatUntilItsEnd(t *testing.T) {
	const day = 24 * time.Hour
	c := task.Card{Name: "a", Path: "a", Status: task.Pending, Interval: day, StartAt: nine(), EndAt: nine().Add(3 * day)}
	ledger := task.Ledger{}.Arm(c, nine().Add(-time.Hour))
	next, _ := ledger.Next(c, nine())
	assert.Equal(t, nine(), next)

	late := nine().Add(day + 5*time.Hour)
	ledger = ledger.Start(c, late).End(c, late, nil)
	next, _ = ledger.Next(c, late)
	assert.Equal(t, nine().Add(2*day), next)
	_, whyNot := ledger.Next(c, nine().Add(4*day))
	assert.Equal(t, "is past its end", whyNot)
}

func TestAnInterruptedOrRewordedCardDoesNotRun(t *testing.T) {
	c := task.Card{Name: "a", Path: "a", Status: task.Working}
	ledger := task.Ledger{}.Arm(c, nine())
	_, whyNot := ledger.Start(c, nine()).Next(c, nine())
	assert.Contains(t, whyNot, "interrupted")
	c.Description = "Something else."
	_, whyNot = ledger.Next(c, nine())
	assert.Equal(t, "waits to be armed", whyNot)
}
