package transfer

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"buttercup/wasm/internal/app/chat"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/workspace"
	"buttercup/wasm/internal/text/phrase"
)

// mergeTemplates adds restored templates to the one workspace that templates are read from, and says what it added.
func (t Transfer) mergeTemplates(ctx context.Context, into *workspace.Workspace, restored archive.Workspace) (string, error) {
	have, _, err := into.Contents()
	if err != nil {
		return "", err
	}
	add, renamed := archive.MergeTemplates(have.Files, restored.Files)
	if len(add) > 0 {
		if _, err := t.Chat(ctx, into.LastShown()).Edit(ctx, chat.Edit{Label: "the restore of templates"}, add...); err != nil {
			return "", err
		}
	}
	chats := slices.DeleteFunc(restored.AllChats(), func(c archive.Chat) bool { return len(c.Messages) == 0 || hasChat(have, c) })
	for _, c := range chats {
		log, err := into.NewChat(ctx, c.Title, nil)
		if err == nil {
			err = log.Append(ctx, c.Messages...)
		}
		if err != nil {
			return "", err
		}
	}
	t.Summarise()
	row := fmt.Sprintf("%s: added %s and %s to the workspace that was there", into.Name(), phrase.Count(len(add), "file"), phrase.Count(len(chats), "chat"))
	if len(renamed) > 0 {
		row += ". Its own differ, so the backup's came in under new names: " + phrase.Some(renamed)
	}
	return row, nil
}

func hasChat(ws workspace.Contents, c archive.Chat) bool {
	want, err := archive.EncodeConversation(c.Messages)
	return err == nil && slices.ContainsFunc(ws.Chats, func(own workspace.ChatContents) bool {
		got, _ := archive.EncodeConversation(own.Messages) // one that cannot be encoded is not the same
		return bytes.HasPrefix(got, want)
	})
}
