package chat

import "cmp"

// reasoningReplay is stored with a reasoning part: the field that it came in,
// and the signed pieces if there were any.
type reasoningReplay struct {
	Field   string   `json:"field"`
	Details []detail `json:"details,omitempty"`
}

// detail is one entry of reasoning_details.
type detail struct {
	Type      string  `json:"type"`
	Text      *string `json:"text,omitempty"` // kept when empty: a signature may cover no text
	Summary   string  `json:"summary,omitempty"`
	Data      string  `json:"data,omitempty"`
	Signature string  `json:"signature,omitempty"`
	Format    string  `json:"format,omitempty"`
	ID        string  `json:"id,omitempty"`
	Index     int     `json:"index"`
}

func (d detail) text() string {
	if d.Text == nil {
		return ""
	}
	return *d.Text
}

// addReasoning takes the text from one field only: OpenRouter sends it in two.
func (d *decoder) addReasoning(piece *delta) {
	d.details = append(d.details, piece.ReasoningDetails...)
	switch {
	case piece.ReasoningContent != "":
		d.reasoningField = "reasoning_content"
		d.reasoning.Add(piece.ReasoningContent)
	case piece.Reasoning != "":
		d.reasoningField = "reasoning"
		d.reasoning.Add(piece.Reasoning)
	default:
		for _, entry := range piece.ReasoningDetails {
			d.reasoning.Add(entry.text() + entry.Summary)
		}
	}
}

func (d *decoder) keepReasoning() {
	switch {
	case len(d.details) > 0:
		d.reasoning.Replay = reasoningReplay{Field: "reasoning_details", Details: mergeDetails(d.details)}
	case d.reasoningField != "":
		d.reasoning.Replay = reasoningReplay{Field: d.reasoningField}
	}
}

// mergeDetails joins the streamed pieces of each entry. Its signature comes last, and closes it.
func mergeDetails(pieces []detail) []detail {
	var merged []detail
	for len(pieces) > 0 {
		entry := pieces[0]
		text, summary := []byte(entry.text()), []byte(entry.Summary)
		for pieces = pieces[1:]; len(pieces) > 0 && entry.continuesIn(pieces[0]); pieces = pieces[1:] {
			next := pieces[0]
			text, summary = append(text, next.text()...), append(summary, next.Summary...)
			entry.Signature, entry.Format = next.Signature, cmp.Or(entry.Format, next.Format)
		}
		if entry.Summary = string(summary); entry.Type == "reasoning.text" {
			entry.Text = new(string(text))
		}
		merged = append(merged, entry)
	}
	return merged
}

func (d detail) continuesIn(next detail) bool {
	return d.Type == next.Type && d.Index == next.Index && d.Signature == "" && d.Data == "" && next.Data == ""
}
