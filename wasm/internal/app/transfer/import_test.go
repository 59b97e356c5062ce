package transfer_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "buttercup/wasm/internal/app/apptest"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/protocol"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

func TestAButterflySessionImportsAsASession(t *testing.T) {
	Run(t, func(tab *Tab) {
		answer := tab.Drop("night/core/system.md", "You watch.", "night/core/config.yaml", "agent: owl\r\nduty:\r\n  interval: 60\r\n", "night/docs/a.md", "a")
		assert.Contains(t, answer, "arm")
		tab.Send("/workspace switch night")
		tab.Send("Go.")
		assert.Contains(t, tab.Sent()[0].System(), "You watch.")
		assert.Equal(t, "a", tab.File("docs/a.md"))
	})
}

func TestTheAgentReadsAnImportedProjectsRules(t *testing.T) {
	Run(t, func(tab *Tab) {
		assert.Contains(t, tab.Drop("app/AGENTS.md", "Use tabs.", "app/a.js", ""), "are at its root")
		tab.Send("Go.")
		assert.Contains(t, tab.Sent()[0].System(), "Use tabs.")
	})
}

func TestAProjectBesideOtherFilesIsLiftedOnRequest(t *testing.T) {
	Run(t, func(tab *Tab) {
		tab.Edit("mine.txt", "m")
		assert.Contains(t, tab.Drop("app/AGENTS.md", "Use tabs.", "app/src/a.js", ""), "reads AGENTS.md only at the root")
		answers := tab.Items(protocol.CommandItem)
		offers := answers[len(answers)-1].Actions
		require.Len(t, offers, 1)
		tab.Must(offers[0].Args.(protocol.Command))
		assert.ElementsMatch(t, []string{"AGENTS.md", "mine.txt", "src/a.js"}, tab.Paths())
	})
}

func TestADroppedSkillIsOfferedToTheModel(t *testing.T) {
	Run(t, func(tab *Tab) {
		assert.Contains(t, tab.Drop("SKILL.md", "---\nname: haiku\ndescription: Counts syllables.\n---\nFive."), "Installed the skill haiku")
		tab.Send("Go.")
		assert.Contains(t, tab.Sent()[0].System(), "Counts syllables.")
	})
}

func TestRestoredTemplatesJoinThoseThatAreThere(t *testing.T) {
	backupOf := func(system string, said ...llm.Message) string {
		var out strings.Builder
		files := []vfs.Change{{Path: "agenthub/poet/prompts/system.md", Data: []byte(system)}}
		require.NoError(t, archive.WriteBackup(&out, []archive.Workspace{{Name: "templates", Files: files, Messages: said}}))
		return out.String()
	}
	Run(t, func(tab *Tab) {
		tab.Drop("first.zip", backupOf("Rhyme."))
		second := backupOf("Never rhyme.", llm.Say(llm.User, "Make a poet."))
		assert.Regexp(t, "added 1 file and 1 chat.*agenthub/poet as agenthub/poet-2", tab.Drop("second.zip", second))
		assert.Contains(t, tab.Drop("second.zip", second), "added 0 files and 0 chats")
		assert.NotContains(t, tab.Send("/workspace"), "templates 2")
		assert.Equal(t, "Rhyme.", tab.File("agenthub/poet/prompts/system.md"))
		assert.Contains(t, tab.Send("/chats"), "Make a poet.")

		tab.Must(protocol.NewWorkspace{Name: "verse", Agent: "poet-2"})
		tab.Send("Go.")
		assert.Contains(t, tab.Sent()[0].System(), "Never rhyme.")

		tab.FailSaves(errors.New("no room"))
		failed := tab.Must(protocol.Import{Paths: []string{"b.zip"}, Blobs: protocol.Blobs{Data: [][]byte{[]byte(backupOf("Sing."))}}})
		assert.False(t, failed.(protocol.Done).OK)
	})
}

func TestEachFileOfALargeZipGetsItsOwnBytes(t *testing.T) {
	files := []vfs.Change{{Path: "a", Data: []byte("a")}, {Path: "b", Data: []byte(strings.Repeat("b", 5<<20))}, {Path: "c"}, {Path: "d", Data: []byte("d")}}
	var zipped strings.Builder
	require.NoError(t, archive.WriteZip(&zipped, files))
	Run(t, func(tab *Tab) {
		tab.Drop("large.zip", zipped.String())
		for _, file := range files {
			assert.True(t, string(file.Data) == tab.File(file.Path), file.Path)
		}
	})
}
