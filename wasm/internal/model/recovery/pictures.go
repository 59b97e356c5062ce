package recovery

import (
	"context"
	"slices"
	"sync/atomic"

	"buttercup/wasm/internal/model/llm"
)

const (
	pictureNote   = "[A picture was left out here: you cannot see pictures.]"
	pictureNotice = "This model takes no pictures, so it goes on without them."
)

// pictureFilter leaves pictures out for a text-only model. Otherwise one
// screenshot in the history would fail every later request.
type pictureFilter struct {
	next           llm.Model
	noVision, told atomic.Bool
}

func (p *pictureFilter) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Message, error) {
	if !slices.ContainsFunc(req.Messages, hasPicture) {
		return p.next.Stream(ctx, req, emit)
	}
	if !p.noVision.Load() {
		reply, err := p.next.Stream(ctx, req, emit)
		if llm.FaultOf(err) != llm.NoVision {
			return reply, err
		}
		p.noVision.Store(true)
	}
	if !p.told.Swap(true) {
		emit(llm.Delta{Type: llm.NoticeDelta, Text: pictureNotice})
	}
	req.Messages = slices.Clone(req.Messages)
	for i, message := range req.Messages {
		req.Messages[i] = withoutPictures(message)
	}
	return p.next.Stream(ctx, req, emit)
}

func hasPicture(message llm.Message) bool {
	return slices.ContainsFunc(message.Parts, func(part llm.Part) bool {
		return part.Type == llm.ImagePart || part.Result != nil && len(part.Result.Images) > 0
	})
}

func withoutPictures(message llm.Message) llm.Message {
	message.Parts = slices.Clone(message.Parts)
	for i, part := range message.Parts {
		if part.Type == llm.ImagePart {
			message.Parts[i] = textPart("\n" + pictureNote + "\n")
		} else if part.Result != nil && len(part.Result.Images) > 0 {
			result := *part.Result
			result.Text, result.Images = result.Text+"\n"+pictureNote, nil
			message.Parts[i].Result = &result
		}
	}
	return message
}
