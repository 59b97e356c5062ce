package transfer

import (
	"context"
	"errors"
	"strings"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
)

// legacyRecord is set once the user has answered the offer. It is also the id of the item that makes it.
const legacyRecord = "legacy"

func (t Transfer) legacyItem(ctx context.Context, key string) (string, error) {
	if t.Host.Page == nil {
		return "", nil
	}
	return bridge.Ask[string](ctx, t.Host.Page, "storage.legacy", key)
}

func (t Transfer) legacyAnswered() bool {
	answered, _ := t.Library.Record(legacyRecord, new(bool)) // one that cannot be read is still there
	return answered
}

// OfferLegacy offers to import what the JavaScript ButterCup left on this origin.
func (t Transfer) OfferLegacy(ctx context.Context, c *chat.Chat) {
	if t.legacyAnswered() {
		return
	}
	if list, _ := t.legacyItem(ctx, archive.LegacyList); list != "" {
		c.Post(protocol.Item{
			ID: legacyRecord, Kind: protocol.NoticeItem,
			Text: "The earlier, JavaScript ButterCup has workspaces in this browser. Import them? Its own copy stays as it is.",
			Actions: []protocol.Action{
				protocol.Button("IMPORT THEM", protocol.AnswerLegacyOffer{Where: c.Where, Accept: true}),
				protocol.Button("NO THANKS", protocol.AnswerLegacyOffer{Where: c.Where}),
			},
		})
	}
}

// AnswerLegacyOffer says what it did, or "" if the offer had been answered already.
func (t Transfer) AnswerLegacyOffer(ctx context.Context, c *chat.Chat, accept bool) (string, error) {
	switch {
	case t.legacyAnswered():
		return "", nil
	case accept:
		return t.ImportLegacy(ctx, c)
	}
	return "Left alone. /storage legacy imports them at any time.", t.closeLegacyOffer(ctx, c)
}

func (t Transfer) closeLegacyOffer(ctx context.Context, c *chat.Chat) error {
	c.Publish(protocol.Retract{ID: legacyRecord})
	return t.Library.SetRecord(ctx, legacyRecord, true)
}

// ImportLegacy imports the JavaScript ButterCup's workspaces.
func (t Transfer) ImportLegacy(ctx context.Context, c *chat.Chat) (string, error) {
	in, err := archive.ReadLegacy(ctx, func(key string) (string, error) { return t.legacyItem(ctx, key) }, c.FitPicture)
	if err != nil {
		return "", notImported(err)
	}
	if len(in.Workspaces) == 0 {
		return "", errors.New(strings.Join(append([]string{"no workspace of the JavaScript ButterCup was found on this origin."}, in.Remarks...), " "))
	}
	answer, err := t.restore(ctx, in.Workspaces)
	if err != nil {
		return "", err
	}
	return withRemarks(answer, in), t.closeLegacyOffer(ctx, c)
}
