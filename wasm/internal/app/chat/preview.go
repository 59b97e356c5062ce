package chat

import (
	"context"

	"buttercup/wasm/internal/app/broadcast"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
)

// FixPreview asks for a fix. What the page said goes into a note, so that it is never taken for the user's words.
func (c *Chat) FixPreview(ctx context.Context, client *broadcast.Client) protocol.Done {
	c.Preview.Retell()
	return c.Send(ctx, client, protocol.Send{Line: "Find and fix what went wrong in the preview."})
}

// tellPreviewFaults tells the model of the errors that the user has met in the page.
func (r *request) tellPreviewFaults(ctx context.Context) {
	if r.Unattended {
		return
	}
	if met := r.Preview.TakeMet(); met != nil {
		r.record(ctx, llm.NewNote(met.String()))
	}
}
