package chat

import (
	"slices"
	"time"

	"buttercup/wasm/internal/model/llm"
)

// The model is told the date in a way that never changes what it has been sent: the system prompt
// ends with the day of the context's first message, and a note comes before the first request of each later day.
// Both follow from the messages' times, so nothing is stored, and the transcript does not show them.

const dateFormat = "Monday, 2006-01-02"

// firstDay is the day on which a context began, or "" if its first message has no time.
func firstDay(messages []llm.Message) string {
	switch {
	case len(messages) == 0:
		return today()
	case messages[0].Time == 0:
		return ""
	}
	return time.UnixMilli(messages[0].Time).Format(dateFormat)
}

func today() string { return time.Now().Format(dateFormat) }

// withDates adds a note wherever the user or a card speaks on a later day than the model knows of.
func withDates(messages []llm.Message) []llm.Message {
	if len(messages) == 0 {
		return messages
	}
	midnightAfter := func(m llm.Message) int64 {
		year, month, day := time.UnixMilli(m.Time).Date()
		return time.Date(year, month, day+1, 0, 0, 0, 0, time.Local).UnixMilli()
	}
	dated, known := messages, midnightAfter(messages[0])
	for i := range messages {
		if m := &messages[i]; m.Time >= known && (m.OpensRequest() || m.Kind == llm.Steer) {
			note := llm.NewNote("The date is now " + time.UnixMilli(m.Time).Format(dateFormat) + ".")
			dated, known = slices.Insert(slices.Clip(dated), i+len(dated)-len(messages), note), midnightAfter(*m)
		}
	}
	return dated
}
