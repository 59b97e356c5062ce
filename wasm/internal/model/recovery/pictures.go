package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
)

const (
	noVisionNote   = "[A picture was left out here: you cannot see pictures.]"
	noVisionNotice = "This model takes no pictures, so it goes on without them."
	tooManyNote    = "[A picture was left out here: the server takes only a few in one request.]"
	tooManyNotice  = "The server refused this many pictures in one request, so the model is sent the newest %d at most."
)

// pictureFilter leaves out the pictures that a server refuses: all of them for a text-only model,
// and the oldest where it limits their number. Otherwise one screenshot would fail every later request.
type pictureFilter struct {
	next           llm.Model
	noVision, told atomic.Bool
	limit          atomic.Int64 // of pictures in one request; 0 if none is known
}

func (p *pictureFilter) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	all, total := req.Messages, countPictures(req.Messages)
	for {
		surplus, note := p.surplus(total)
		if surplus > 0 && note == noVisionNote && !p.told.Swap(true) {
			emit(llm.Delta{Type: llm.NoticeDelta, Text: noVisionNotice})
		}
		req.Messages = withoutOldest(all, surplus, note)
		reply, err := p.next.Stream(ctx, req, emit)
		refusal, _ := errors.AsType[*llm.Error](err)
		switch sent := total - surplus; {
		case refusal != nil && refusal.Fault == llm.NoVision && sent > 0:
			p.noVision.Store(true)
		case refusal != nil && refusal.Fault == llm.TooManyPictures && sent > 1:
			limit := refusal.Limit
			if limit <= 0 || limit >= sent {
				limit = sent / 2
			}
			p.limit.Store(int64(limit))
			emit(llm.Delta{Type: llm.NoticeDelta, Text: fmt.Sprintf(tooManyNotice, limit)})
		default:
			return reply, err
		}
	}
}

// surplus says how many of a request's pictures to leave out, and what to put in their place.
// They leave a quarter of the limit at a time, because each change loses the server's prompt cache.
func (p *pictureFilter) surplus(total int) (count int, note string) {
	limit := int(p.limit.Load())
	switch {
	case p.noVision.Load():
		return total, noVisionNote
	case limit == 0 || total <= limit:
		return 0, ""
	}
	batch := max(limit/4, 1)
	return (total - limit + batch - 1) / batch * batch, tooManyNote
}

func countPictures(messages []llm.Message) (count int) {
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.Type == llm.ImagePart {
				count++
			} else if part.Result != nil {
				count += len(part.Result.Images)
			}
		}
	}
	return count
}

// withoutOldest puts a note in place of the first count pictures. It changes nothing that it is given.
func withoutOldest(messages []llm.Message, count int, note string) []llm.Message {
	if count > 0 {
		messages = slices.Clone(messages)
	}
	for i := 0; count > 0; i++ {
		parts := slices.Clone(messages[i].Parts)
		for j, part := range parts {
			switch {
			case count == 0:
			case part.Type == llm.ImagePart:
				parts[j], count = textPart("\n"+note+"\n"), count-1
			case part.Result != nil && len(part.Result.Images) > 0:
				result, dropped := *part.Result, min(count, len(part.Result.Images))
				result.Text, result.Images = result.Text+"\n"+note, result.Images[dropped:]
				parts[j].Result, count = &result, count-dropped
			}
		}
		messages[i].Parts = parts
	}
	return messages
}
