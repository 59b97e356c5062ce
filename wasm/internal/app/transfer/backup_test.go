package transfer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/store"
)

func download(tab *Tab, what string) (data string) {
	tab.Downloads.Clear()
	require.True(tab.T, Do(tab.T, tab, protocol.Export{What: what}).OK)
	for _, file := range tab.Downloads.Range {
		data = string(file.([]byte))
	}
	return data
}

func TestABackupHoldsEveryChatAndWorksWhenStorageIsFull(t *testing.T) {
	var backup string
	Run(t, func(tab *Tab) {
		tab.Send("One.", Writes("a.txt", "a"))
		tab.Send("/new Named")
		tab.Send("Plan.", Calls("todo", `{"items":[{"text":"Dig","status":"active"}]}`))
		tab.Send("/new")
		tab.Send("/resume named")
		tab.FailSaves(store.ErrFull)
		tab.Send("Not saved yet.")
		backup = download(tab, "backup")
	})
	Run(t, func(tab *Tab) {
		assert.Contains(t, tab.Drop("backup.zip", backup), "main: 1 file, 10 messages in 3 chats")
		list := Last[protocol.Workspaces](tab.Screen).List
		require.Len(t, list, 1, "it takes the place of the untouched first workspace")
		assert.Equal(t, []string{"One.", "Named"}, []string{list[0].Chats[0].Title, list[0].Chats[1].Title})
		assert.Equal(t, []string{"Plan.", "Not saved yet."}, tab.Texts(protocol.UserItem))
		assert.Len(t, Last[protocol.Todos](tab.Screen).Items, 1)
		assert.Contains(t, tab.Shown(), "Restored 1 workspace")
		assert.Regexp(t, `(?s)^This chat: .* 2 calls: .*Today, in all chats: no model call`, tab.Send("/cost"))
	})
}

func TestACommandForTheWorkspaceThatABackupReplacedReachesTheRestoredOne(t *testing.T) {
	var backup string
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "a")
		backup = download(tab, "backup")
	})
	Run(t, func(tab *Tab) {
		empty := tab.Chat().Where
		tab.Drop("backup.zip", backup)
		assert.Equal(t, []string{"a.txt"}, Do(t, tab, protocol.ListFiles{Where: empty}))
	})
}

func TestABackupDoesNotReplaceAWorkspaceInWhichSomethingIsTyped(t *testing.T) {
	Run(t, func(tab *Tab) {
		backup := download(tab, "backup")
		tab.Must(protocol.SetDraft{Text: "typed"})
		tab.Drop("backup.zip", backup)
		assert.Len(t, Last[protocol.Workspaces](tab.Screen).List, 2)
	})
}

func TestAZipOfTheFilesImportsAsTheSameFilesWholeOrNotAtAll(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Drop("a.txt", "a", "src/b.js", "b")
		zipped := download(tab, "zip")
		tab.Send("/workspace new copy")
		tab.Drop("files.zip", zipped)
		assert.Equal(t, []string{"a.txt", "src/b.js"}, tab.Paths())

		clash := protocol.Import{Paths: []string{"new.txt", "A.TXT"}, Blobs: protocol.Blobs{Data: [][]byte{nil, nil}}}
		assert.Contains(t, Do(t, tab, clash).Text, "Nothing was imported")
		assert.Len(t, tab.Paths(), 2)
	})
}
