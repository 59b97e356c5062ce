// Package compact keeps a conversation within a model's window. The log only
// grows: a compaction is one more entry, and what the model is sent is computed from the log.
package compact

import (
	"slices"

	"buttercup/wasm/internal/model/llm"
)

// Log is a whole conversation, read by ranges so that old parts can stay in storage.
type Log interface {
	Len() int
	Messages(from, to int) ([]llm.Message, error)
}

// Context is the part of a log that a model is sent.
type Context struct {
	// Messages is the newest summary, if there is one, and what it kept or was followed by.
	Messages []llm.Message
	indexes  []int // of each message in the log
	fresh    int   // Messages[fresh:] came after the summary
	end      int   // the length of the log
}

// Load computes the context of a log.
func Load(log Log) (Context, error) {
	c := Context{end: log.Len()}
	at, rest, err := sinceLast(log, c.end, func(m llm.Message) bool { return m.Kind == llm.Summary })
	if err != nil {
		return c, err
	}
	if at < 0 {
		c.Messages, c.indexes = rest, make([]int, len(rest))
		for i := range c.indexes {
			c.indexes[i] = i
		}
		return c, nil
	}
	from := min(rest[0].Keep, at)
	c.add(at, rest[0])
	kept, err := log.Messages(from, at)
	if err != nil {
		return c, err
	}
	rest = slices.Concat(kept, rest)
	c.Messages, c.indexes = slices.Grow(c.Messages, len(rest)), slices.Grow(c.indexes, len(rest))
	lastStep := lastIndex(kept, func(m llm.Message) bool { return m.Role == llm.Assistant })
	for i, m := range rest {
		if from+i == at {
			c.fresh = len(c.Messages)
		}
		if i < lastStep {
			m = withoutScreenshots(m)
		}
		if m.Kind != llm.Summary {
			c.add(from+i, m)
		}
	}
	return c, nil
}

func (c *Context) add(index int, m llm.Message) {
	c.Messages, c.indexes = append(c.Messages, m), append(c.indexes, index)
}

// Files adds up what the conversation has read and changed, and what the user
// has changed by hand that the model has not seen.
func (c Context) Files() llm.Files {
	var all llm.Files
	for i, m := range c.Messages {
		if i > 0 && i < c.fresh {
			continue // the summary counted these
		}
		all.Read = append(all.Read, m.Files.Read...)
		all.Changed = append(all.Changed, m.Files.Changed...)
		all.Edited = slices.DeleteFunc(all.Edited, func(path string) bool { return slices.Contains(m.Files.Read, path) })
		all.Edited = append(all.Edited, m.Files.Edited...)
	}
	return llm.Files{Read: unique(all.Read), Changed: unique(all.Changed), Edited: unique(all.Edited)}
}

func unique(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

const pictureRemoved = "\n[The picture was removed to save room.]"

// withoutScreenshots drops the pictures from results. It is applied to steps that
// a summary kept, because that is the one moment when the cached prefix is lost anyway.
func withoutScreenshots(m llm.Message) llm.Message {
	m.Parts = slices.Clone(m.Parts)
	for i, p := range m.Parts {
		if p.Result != nil && len(p.Result.Images) > 0 {
			result := *p.Result
			result.Images, result.Text = nil, result.Text+pictureRemoved
			m.Parts[i].Result = &result
		}
	}
	return m
}

// sinceLast returns the index of the last message before end that matches, and the messages from there to end.
// If none matches, it returns -1 and all of them.
func sinceLast(log Log, end int, match func(llm.Message) bool) (at int, since []llm.Message, err error) {
	const batch = 128
	var batches [][]llm.Message
	for at = -1; end > 0 && at < 0; end -= batch {
		from := max(end-batch, 0)
		messages, err := log.Messages(from, end)
		if err != nil {
			return -1, nil, err
		}
		if i := lastIndex(messages, match); i >= 0 {
			at, messages = from+i, messages[i:]
		}
		batches = append(batches, messages)
	}
	slices.Reverse(batches)
	return at, slices.Concat(batches...), nil
}

func lastIndex(messages []llm.Message, match func(llm.Message) bool) int {
	for i := len(messages) - 1; i >= 0; i-- {
		if match(messages[i]) {
			return i
		}
	}
	return -1
}
