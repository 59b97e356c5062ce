package app

import (
	"context"
	"errors"
	"strings"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
)

// legacyRecord is set once the user has answered the offer.
const legacyRecord = "legacy"

type legacyAnswer struct {
	Accept bool `json:"accept"`
}

func (a *App) legacyItem(ctx context.Context, key string) (string, error) {
	if a.host.Page == nil {
		return "", nil
	}
	return bridge.Ask[string](ctx, a.host.Page, "storage.legacy", key)
}

func (a *App) legacyAnswered() bool {
	answered, _ := a.library.Record(legacyRecord, new(bool))
	return answered
}

// offerLegacy offers to import what the JavaScript ButterCup left on this origin.
func (a *App) offerLegacy(ctx context.Context) {
	if a.legacyAnswered() {
		return
	}
	if list, _ := a.legacyItem(ctx, archive.LegacyList); list != "" {
		a.host.Emit(protocol.Item{
			ID: legacyRecord, Kind: "notice",
			Text: "The earlier, JavaScript ButterCup has workspaces in this browser. Import them? Its own copy stays as it is.",
			Actions: []protocol.Action{
				{Label: "IMPORT THEM", Command: "storage.legacy", Args: legacyAnswer{Accept: true}},
				{Label: "NO THANKS", Command: "storage.legacy", Args: legacyAnswer{}},
			},
		})
	}
}

func (a *App) answerLegacyOffer(ctx context.Context, in legacyAnswer) error {
	s := a.active()
	switch {
	case a.legacyAnswered():
	case in.Accept:
		s.report(s.importLegacy(ctx))
	default:
		s.report("Left alone. /storage legacy imports them at any time.", a.closeLegacyOffer(ctx))
	}
	return nil
}

func (a *App) closeLegacyOffer(ctx context.Context) error {
	a.host.Emit(protocol.Retract{ID: legacyRecord})
	return a.library.SetRecord(ctx, legacyRecord, true)
}

func (s *session) importLegacy(ctx context.Context) (string, error) {
	in, err := archive.ReadLegacy(ctx, func(key string) (string, error) { return s.app.legacyItem(ctx, key) }, s.fitPicture)
	if err != nil {
		return "", notImported(err)
	}
	if len(in.Workspaces) == 0 {
		return "", errors.New(strings.Join(append([]string{"no workspace of the JavaScript ButterCup was found on this origin."}, in.Remarks...), " "))
	}
	answer, err := s.bringIn(ctx, in)
	if err != nil {
		return "", notImported(err)
	}
	return answer, s.app.closeLegacyOffer(ctx)
}
