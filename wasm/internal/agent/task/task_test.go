package task_test

import (
	"errors"
	"testing"
	"time"
	_ "time/tzdata"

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
	for text, cause := range map[string]string{"01/02/2030": "year first", "1896080400000": "milliseconds", "20300131": "20300131 is ambiguous", "900": "ambiguous"} {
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

func TestACardWithAStartKeepsToItsTimesUntilItsEnd(t *testing.T) {
	const day = 24 * time.Hour
	c := task.Card{Name: "a", Path: "a", Status: task.Pending, Interval: day, StartAt: nine(), EndAt: nine().Add(3 * day)}
	ledger := task.Ledger{}.Arm(c, nine().Add(-time.Hour))
	next, _ := ledger.Next(c, nine())
	assert.Equal(t, nine(), next)

	late := nine().Add(day + 5*time.Hour)
	ledger = ledger.Start(c, late).End(c, late, nil)
	next, _ = ledger.Next(c, late)
	assert.Equal(t, nine().Add(2*day), next.UTC())
	_, whyNot := ledger.Next(c, nine().Add(4*day))
	assert.Equal(t, task.PastItsEnd, whyNot)
}

func TestAnInterruptedOrRewordedCardDoesNotRun(t *testing.T) {
	c := task.Card{Name: "a", Path: "a", Status: task.Working}
	ledger := task.Ledger{}.Arm(c, nine())
	_, whyNot := ledger.Start(c, nine()).Next(c, nine())
	assert.Equal(t, task.Interrupted, whyNot)
	c.Description = "Something else."
	_, whyNot = ledger.Next(c, nine())
	assert.Equal(t, task.NotArmed, whyNot)
}

func load(fields string) ([]task.Card, []error) {
	return task.Load(vfs.Memory(map[string]string{task.Folder + "/a.json": "{\"description\": \"Report.\",\n" + fields + "}"}))
}

func card(t *testing.T, fields string) task.Card {
	t.Helper()
	cards, problems := load(fields)
	require.Empty(t, problems)
	return cards[0]
}

func TestAKeyThatWasMeantForTheScheduleIsNamedAndTheCardDoesNotRun(t *testing.T) {
	for fields, want := range map[string]string{
		`"start": "2030-01-31T09:00"`:             `a.json:2: a card has no key "start", so this one does not run; say when with start_at`,
		`"startAt": "2030-01-31", "interval": 60`: `"startAt"`,
		`"every": 86400`:                          `"every", so this one does not run; say how often with interval`,
		`"start_at": "2030-01-31", "intreval": 9`: `"intreval"`,
		`"interval": 60, "end-at": "2030-01-31"`:  `"end-at"`,
		`"interval": 86400, "time": "09:00"`:      `"time"`,
		`"cron": "0 9 * * *"`:                     `"cron"`,
		`"wann": "31.01.2030"`:                    `"wann"`,
		`"in": "5 minutes"`:                       `"in"`,
		`"enabled": false`:                        `"enabled"`,
		`"start_at": 20300131`:                    "a.json:2: start_at: 20300131 is ambiguous",
	} {
		cards, problems := load(fields)
		assert.Empty(t, cards, fields)
		assert.ErrorContains(t, errors.Join(problems...), want, fields)
	}
	other := card(t, `"owner": "Léa", "priority": 1, "updated_at": "2030-01-31", "due": null`)
	assert.Equal(t, []string{"due", "owner", "priority", "updated_at"}, other.Ignored())
}

func inZone(t *testing.T, name string) {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	before := time.Local
	t.Cleanup(func() { time.Local = before })
	time.Local = zone
}

func TestNineStaysNineWhenTheClocksChange(t *testing.T) {
	for _, c := range []struct{ zone, start, want string }{
		{"Europe/Berlin", "2030-01-31T09:00", "09:00"},
		{"Europe/Berlin", "2030-01-31T09:00:00+01:00", "09:00"},
		{"Europe/London", "2030-01-31T09:00:00Z", "09:00"},
		{"America/New_York", "2030-01-31T23:30", "23:30"},
		{"Australia/Sydney", "2030-01-31T00:15", "00:15"},
	} {
		inZone(t, c.zone)
		daily := card(t, `"interval": 86400, "start_at": "`+c.start+`"`)
		now := daily.StartAt.Add(-time.Hour)
		ledger := task.Ledger{}.Arm(daily, now)
		for day := range 400 {
			now, _ = ledger.Next(daily, now)
			require.Equal(t, time.Date(2030, 1, 31+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly+" ")+c.want, now.Local().Format("2006-01-02 15:04"), c)
			ledger = ledger.Start(daily, now).End(daily, now.Add(time.Second), nil)
		}
	}

	inZone(t, "Europe/Berlin")
	utc, summer := card(t, `"interval": 86400, "start_at": "2030-01-31T09:00:00Z"`), nine().AddDate(0, 6, 0)
	next, _ := task.Ledger{}.Arm(utc, summer.Add(-time.Hour*3)).Next(utc, summer)
	assert.Equal(t, summer, next.UTC(), "a time in another zone keeps to that zone")
}

func TestACardArmedByATabWithOneOffsetStaysArmed(t *testing.T) {
	inZone(t, "Etc/GMT-2")
	const fields = `"start_at": "2030-01-31T09:00"`
	ledger := task.Ledger{}.Arm(card(t, fields), nine().AddDate(0, -6, 0))
	inZone(t, "Europe/Berlin")
	assert.True(t, ledger.Armed(card(t, fields)))
	assert.False(t, ledger.Armed(card(t, `"start_at": "2030-01-31T09:00+01:00"`)))
}

func TestADailyCardThatFailsIsTriedAgainTheSameDay(t *testing.T) {
	c := card(t, `"interval": 86400, "start_at": "2030-01-31T09:00:00Z"`)
	ledger, now := task.Ledger{}.Arm(c, nine().Add(-time.Hour)), nine()
	for _, seconds := range []time.Duration{30, 60, 120, 240, 480, 960, 1920, 3600, 3600} {
		ledger = ledger.Start(c, now).End(c, now, errors.New("connection refused"))
		next, _ := ledger.Next(c, now)
		assert.Equal(t, seconds*time.Second, next.Sub(now))
		now = next
	}
	for _, ended := range []task.Ledger{ledger.Start(c, now).End(c, now, nil), ledger.Start(c, now).Exhaust(c, now, errors.New("no more steps"))} {
		next, _ := ended.Next(c, now)
		assert.Equal(t, nine().AddDate(0, 0, 1), next.UTC())
	}
}

func TestARequestedRunHappensOnceAndOnlyAsTheCardRead(t *testing.T) {
	c := card(t, `"status": "paused"`)
	ledger := task.Ledger{}.Request(c)
	next, _ := ledger.Next(c, nine())
	assert.Equal(t, nine(), next)
	_, whyNot := ledger.Start(c, nine()).Next(c, nine())
	assert.Equal(t, task.IsPaused, whyNot)
	c.Description = "Something else."
	assert.False(t, ledger.Requested(c))
}
