package compact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"buttercup/wasm/internal/model/llm"
)

// ErrNothing says that a summary would not make the conversation shorter.
var ErrNothing = errors.New("there is nothing to compact")

// ErrNoShorter is an ErrNothing that cost a call. Its Outcome holds only the Summary's Usage.
var ErrNoShorter = fmt.Errorf("%w: the summary came out no shorter", ErrNothing)

const (
	// leastRoom keeps a summary useful when the threshold leaves next to no room.
	leastRoom = 800
	// leastGain is the tokens of the shortest useful summary. No call is spent on replacing less.
	leastGain = 150
)

// Job is one compaction.
type Job struct {
	Log Log
	// Limit is the tokens that a request should stay under, Overhead of which go to the system prompt and tools.
	Limit, Overhead int
	// Window is the model's window, or 0 if it is unknown. The request for a summary may fill it past Limit.
	Window int
	// Instructions is the system prompt of the request for a summary.
	Instructions string
	Complete     func(context.Context, llm.Request) (llm.Message, error)
}

// Outcome is a finished compaction.
type Outcome struct {
	// Summary is the message to append to the log.
	Summary llm.Message
	// Abridged is true if the summary was written from a shortened transcript, because the whole did not fit.
	Abridged bool
}

func (j Job) room() int { return max(j.Limit-j.Overhead, leastRoom) }

// Due reports whether the context has reached the limit and holds enough that a
// summary can replace. Without the second test, one huge request would be compacted at every step.
func (j Job) Due(c Context) bool {
	tokens := c.Tokens(j.Overhead)
	stays := j.Overhead
	if i := lastIndex(c.Messages, llm.Message.OpensRequest); i >= 0 {
		stays += Estimate(c.Messages[i])
	} else if c.fresh > 0 {
		stays += Estimate(c.Messages[0]) // the summary that holds the request
	}
	return tokens >= j.Limit && tokens-stays > j.room()/3 && hasReply(c.Messages[c.fresh:])
}

func hasReply(messages []llm.Message) bool {
	return slices.ContainsFunc(messages, func(m llm.Message) bool { return m.Role == llm.Assistant })
}

// Run summarises all but the newest messages. A quarter of the room goes to those
// and a quarter to the summary, which leaves half for the work to go on.
// The context always gets shorter by it; where it would not, the error is ErrNothing.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	c, err := Load(j.Log)
	if err != nil {
		return Outcome{}, err
	}
	cut := c.cut(min(j.room()/4, Estimate(c.Messages...)/2, 20_000))
	keep := c.end
	if cut < len(c.Messages) {
		keep = c.indexes[cut]
	}
	request, err := liveRequest(j.Log, keep)
	if err != nil {
		return Outcome{}, err
	}
	files, replaced := c.Files(), Estimate(c.Messages[:cut]...)
	gain := replaced - Estimate(j.summary("", files, request))
	if gain < leastGain {
		return Outcome{}, ErrNothing
	}
	reply, abridged, err := j.summarise(ctx, c.Messages[:cut], min(j.room()/10, gain/3, 1200))
	if err != nil {
		return Outcome{}, err
	}
	summary := j.summary(reply.Text(), files, request)
	summary.Keep, summary.Usage = keep, reply.Usage
	if Estimate(summary) >= replaced {
		return Outcome{Summary: llm.Message{Usage: reply.Usage}}, ErrNoShorter
	}
	return Outcome{Summary: summary, Abridged: abridged}, nil
}

// summary adds to the model's text what code knows better: the files, and the user's own words.
func (j Job) summary(text string, files llm.Files, request []llm.Part) llm.Message {
	allowance := j.room() / 4 * bytesPerToken
	m := llm.Say(llm.User, "The conversation so far was replaced by this summary.\n\n"+
		clip(strings.TrimSpace(text), allowance*3/4)+
		listing("Files read", files.Read, allowance/8)+listing("Files changed", files.Changed, allowance/8))
	m.Kind, m.Files, m.Parts = llm.Summary, files, append(m.Parts, request...)
	return m
}

// cut returns where the kept messages start: as early as the budget allows, and
// never between a call and its result. If even the last step is too big, none is kept.
func (c Context) cut(budget int) int {
	cut := len(c.Messages)
	for i := len(c.Messages) - 1; i > 0; i-- {
		if budget -= Estimate(c.Messages[i]); budget < 0 {
			break
		}
		if c.Messages[i].Role != llm.Tool {
			cut = i
		}
	}
	return cut
}

// liveRequest returns the user's own words from the latest request, as far as they
// come before keep. It reads the log, so they survive any number of compactions.
func liveRequest(log Log, keep int) ([]llm.Part, error) {
	at, _, err := sinceLast(log, log.Len(), llm.Message.OpensRequest)
	if err != nil || at < 0 || at >= keep {
		return nil, err
	}
	messages, err := log.Messages(at, keep)
	if err != nil {
		return nil, err
	}
	var parts []llm.Part
	heading := "\n\n## The user's latest request, word for word\n\n"
	for _, m := range messages {
		if m.OpensRequest() || m.Kind == llm.Steer {
			parts = append(append(parts, llm.Part{Type: llm.TextPart, Text: heading}), m.Parts...)
			heading = "\n\nThe user then added:\n\n"
		}
	}
	return parts, nil
}

// summarise asks for the summary. If the server finds even that request too long,
// our idea of its window was wrong, and the transcript is halved until it fits.
func (j Job) summarise(ctx context.Context, messages []llm.Message, words int) (reply llm.Message, abridged bool, err error) {
	const largest = 120_000 // tokens that any model of unknown window is likely to take
	budget := max(Threshold(max(j.Limit, largest), j.Window)-TextTokens(j.Instructions), leastRoom) * bytesPerToken
	for retried := false; ; {
		var text string
		text, abridged = render(messages, budget)
		reply, err = j.Complete(ctx, llm.Request{
			System:   []string{j.Instructions},
			Messages: []llm.Message{llm.Say(llm.User, fmt.Sprintf("<conversation>\n%s\n</conversation>\n\nWrite the summary now, in at most %d words.", text, words))},
			Effort:   llm.EffortOff,
		})
		if reply.Stop == llm.StopRepeated && !retried {
			retried, words = true, words/2 // the same request would get the same reply
			continue
		}
		if budget = len(text) / 2; llm.FaultOf(err) != llm.TooLong || budget < leastRoom {
			break
		}
	}
	if reply.Stop == llm.StopRepeated {
		err = errors.New("the model's summary kept repeating itself")
	}
	if err == nil && strings.TrimSpace(reply.Text()) == "" {
		err = errors.New("the model wrote no summary")
	}
	return reply, abridged, err
}

func listing(title string, paths []string, size int) string {
	if len(paths) == 0 {
		return ""
	}
	return "\n\n## " + title + "\n\n" + clip(strings.Join(paths, ", "), size)
}
