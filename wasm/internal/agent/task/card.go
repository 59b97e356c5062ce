// Package task is scheduled work: cards, which are plain files, and the ledger
// of their runs, which is kept where undo cannot rewind it. It has no clock of its own.
package task

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

// Folder holds a session's cards.
const Folder = ".buttercup/tasks"

// Status is where a card stands.
type Status string

// The values of Status.
const (
	Pending  Status = "pending"
	Working  Status = "working"
	Paused   Status = "paused"
	Finished Status = "finished"
)

// Statuses lists the values of Status.
func Statuses() []string {
	return []string{string(Pending), string(Working), string(Paused), string(Finished)}
}

// Card is one task. Without an Interval it runs once.
type Card struct {
	Name, Description string
	Status            Status
	Interval          time.Duration
	StartAt, EndAt    time.Time

	CreatedAt, LastStartedAt, LastFinishedAt time.Time
	Progress, Comments                       string

	// Path is the card's file. It is empty for the duty, which config.yaml describes.
	Path string
	// others are the keys that another program wrote; they are written back as they came.
	others map[string]json.RawMessage
	// zoneless is true if the start or the end is written in local time.
	zoneless bool
}

// Duty is the card of a session's standing work.
func Duty(seconds float64, description string) Card {
	interval, _ := Seconds(seconds) // config.yaml was checked when it was read
	return Card{Name: "duty", Description: description, Status: Pending, Interval: interval}
}

// Live reports whether the card's status lets it run.
func (c Card) Live() bool { return c.Status == Pending || c.Status == Working }

func (c *Card) times() map[string]*time.Time {
	return map[string]*time.Time{
		"start_at": &c.StartAt, "end_at": &c.EndAt,
		"created_at": &c.CreatedAt, "last_started_at": &c.LastStartedAt, "last_finished_at": &c.LastFinishedAt,
	}
}

func (c *Card) texts() map[string]*string {
	return map[string]*string{
		"name": &c.Name, "description": &c.Description, "status": (*string)(&c.Status), "progress": &c.Progress, "comments": &c.Comments,
	}
}

// Load reads a session's cards, and says what is wrong with those that it leaves out.
func Load(files fs.FS) (cards []Card, problems []error) {
	entries, _ := fs.ReadDir(files, Folder) // a folder that is not there has no cards
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		c, err := read(files, path.Join(Folder, entry.Name()))
		if first, taken := Find(cards, c.Name); err == nil && taken == nil {
			err = problem.At(c.Path, 1, "left out, because %s has the same name", first.Path)
		}
		if err != nil {
			problems = append(problems, err)
		} else {
			cards = append(cards, c)
		}
	}
	return cards, problems
}

// Find returns a card by its name in any case.
func Find(cards []Card, name string) (Card, error) {
	var names []string
	for _, c := range cards {
		if strings.EqualFold(c.Name, strings.TrimSpace(name)) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return Card{}, problem.Unknown("task", name, names)
}

func read(files fs.FS, file string) (Card, error) {
	c := Card{Path: file, others: map[string]json.RawMessage{}}
	if !strings.EqualFold(path.Ext(file), ".json") {
		return c, problem.At(file, 1, "a card is a .json file")
	}
	text, err := problem.ReadText(files, file)
	var fields map[string]json.RawMessage
	if err == nil {
		err = problem.JSON(file, text, &fields)
	}
	if err != nil {
		return c, err
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if err := c.set(key, fields[key]); err != nil {
			return c, problem.At(file, problem.LineOf(text, strings.ToLower(key)), "%s: %v", key, err)
		}
	}
	for _, key := range c.Ignored() {
		if err := c.checkOther(key, c.others[key]); err != nil {
			return c, problem.At(file, problem.LineOf(text, strings.ToLower(key)), "%v", err)
		}
	}
	if c.Name == "" {
		c.Name = strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	if c.Status = Status(strings.ToLower(strings.TrimSpace(string(c.Status)))); c.Status == "" {
		c.Status = Pending
	}
	if !slices.Contains(Statuses(), string(c.Status)) {
		return c, problem.At(file, problem.LineOf(text, "status"), "status is one of %s, not %q", strings.Join(Statuses(), ", "), c.Status)
	}
	return c, nil
}

// set reads one key of a card's file. Numbers and texts stand in for each other.
func (c *Card) set(key string, raw json.RawMessage) (err error) {
	value := string(raw)
	_ = json.Unmarshal(raw, &value) // what is no string stays as it was written
	lower := strings.ToLower(key)
	switch text, moment := c.texts()[lower], c.times()[lower]; {
	case text == nil && moment == nil && lower != "interval":
		c.others[key] = raw
	case string(raw) == "null" || value == "":
	case text != nil:
		*text = value
	case moment != nil:
		*moment, err = ParseTime(value)
		c.zoneless = c.zoneless || (lower == "start_at" || lower == "end_at") && !regexp.MustCompile(`(?i)(z|:\d\d ?[+-][\d:]+|^[\d.]+)$`).MatchString(value)
	default:
		seconds, wrong := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if wrong != nil {
			return fmt.Errorf("give a number of seconds, not %.40q", value)
		}
		c.Interval, err = Seconds(seconds)
	}
	return err
}

// Seconds checks an interval. 0 means none.
func Seconds(seconds float64) (time.Duration, error) {
	if seconds == 0 || seconds >= 1 && seconds < 1e9 {
		return time.Duration(seconds * float64(time.Second)), nil
	}
	return 0, fmt.Errorf("an interval is from 1 second to 30 years, or 0 to run once, not %v", seconds)
}

// ParseTime reads RFC 3339 or epoch seconds. A time without a zone is local.
func ParseTime(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		switch {
		case seconds == 0 || seconds >= 1e8 && seconds < 1e11:
			return time.UnixMilli(int64(seconds * 1000)), nil
		case seconds > 0 && seconds < 1e8:
			return time.Time{}, fmt.Errorf("%.40s is ambiguous: as epoch seconds it is in %d; write a date as 2030-01-31T09:00", text, time.Unix(int64(seconds), 0).UTC().Year())
		}
		return time.Time{}, fmt.Errorf("%.40s is not a time in epoch seconds; is it in milliseconds? Write a date as 2030-01-31T09:00", text)
	}
	spelt := strings.NewReplacer(" ", "", "/", "-").Replace(strings.Replace(strings.ToUpper(text), " ", "T", 1))
	for _, layout := range []string{time.RFC3339, "2006-1-2T15:04:05Z0700", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		if t, err := time.ParseInLocation(layout, spelt, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time; put the year first, as in 2030-01-31T09:00:00Z, or give epoch seconds", text)
}

// Change is the write that saves the card.
func (c Card) Change() vfs.Change {
	fields := map[string]any{"interval": nil}
	for key, raw := range c.others {
		fields[key] = raw
	}
	for key, text := range c.texts() {
		fields[key] = *text
	}
	for key, moment := range c.times() {
		if fields[key] = nil; !moment.IsZero() {
			fields[key] = moment.Format("2006-01-02T15:04:05.999Z07:00")
		}
	}
	if c.Interval > 0 {
		fields["interval"] = c.Interval.Seconds()
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // texts, numbers and JSON that was read
	return vfs.Change{Path: c.Path, Data: []byte(text.String())}
}

// Prompt is the card as a model reads it.
func (c Card) Prompt() string {
	text := fmt.Sprintf("Task %q (%s)", c.Name, c.Frequency())
	for _, part := range [][2]string{{"", c.Description}, {"Progress so far: ", c.Progress}, {"Comments: ", c.Comments}} {
		if part[1] != "" {
			text += "\n" + part[0] + part[1]
		}
	}
	return text
}

// Frequency says how often the card runs.
func (c Card) Frequency() string {
	if c.Interval == 0 {
		return "once"
	}
	return "every " + strings.Replace(strings.Replace(c.Interval.String(), "m0s", "m", 1), "h0m", "h", 1)
}
