package archive_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

const manifest = "buttercup-backup.json"

// texts is a set of files, by path.
type texts map[string]string

func (all texts) files() (files []vfs.Change) {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		files = append(files, vfs.Change{Path: path, Data: []byte(all[path])})
	}
	return files
}

func zipped(t *testing.T, all texts) []byte {
	var out bytes.Buffer
	require.NoError(t, archive.WriteZip(&out, all.files()))
	return out.Bytes()
}

func unzipped(t *testing.T, data []byte) texts {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	all := texts{}
	for _, f := range r.File {
		data, err := fs.ReadFile(r, f.Name)
		require.NoError(t, err)
		all[f.Name] = string(data)
	}
	return all
}

func backupOf(t *testing.T, all ...archive.Workspace) []byte {
	var out bytes.Buffer
	require.NoError(t, archive.WriteBackup(&out, all))
	return out.Bytes()
}

func said(lines ...string) (messages []llm.Message) {
	for _, line := range lines {
		messages = append(messages, llm.Say(llm.User, line))
	}
	return messages
}

func oneChat() archive.Workspace {
	return archive.Workspace{Name: "notes", Title: "Plan <1>", Messages: said("a\nb", "é"), Files: texts{"a.txt": "x", "deep/b.bin": "\x00\xff"}.files()}
}

func threeChats() archive.Workspace {
	ws := oneChat()
	ws.Name, ws.Current = "site", 2
	ws.Chats = []archive.Chat{{Title: "empty"}, {Title: "third", Messages: said("1", "2", "3")}}
	return ws
}

func TestABackupComesBackWhole(t *testing.T) {
	all := []archive.Workspace{oneChat(), {Name: "nothing"}, threeChats()}
	back, err := archive.ReadBackup(backupOf(t, all...))
	require.NoError(t, err)
	assert.Equal(t, all, back)
}

func TestOnlySeveralChatsRaiseTheFormat(t *testing.T) {
	format := func(all ...archive.Workspace) int {
		var m struct{ Format int }
		require.NoError(t, json.Unmarshal([]byte(unzipped(t, backupOf(t, all...))[manifest]), &m))
		return m.Format
	}
	assert.Equal(t, 1, format(oneChat(), oneChat()))
	assert.Equal(t, 2, format(threeChats(), oneChat()))
}

func TestADamagedBackupIsRefused(t *testing.T) {
	for want, damage := range map[string]func(texts){
		"1/conversation.jsonl is missing":            func(b texts) { delete(b, "1/conversation.jsonl") },
		"1/conversation-2.jsonl is missing":          func(b texts) { delete(b, "1/conversation-2.jsonl") },
		"1/conversation-3.jsonl has 0 of 3 messages": func(b texts) { b["1/conversation-3.jsonl"] = "" },
		"line 4 of 1/conversation-3.jsonl":           func(b texts) { b["1/conversation-3.jsonl"] += `{"role":"root"}` },
		`"site" has 1 of 2 files`:                    func(b texts) { delete(b, "1/files/a.txt") },
		"not valid JSON":                             func(b texts) { b[manifest] = b[manifest][:20] },
		"lists no format or no workspaces":           func(b texts) { b[manifest] = `{"format":1}` },
		"made by a newer ButterCup":                  func(b texts) { b[manifest] = `{"format":3,"workspaces":"new"}` },
		"it is not a ButterCup backup":               func(b texts) { delete(b, manifest) },
		"leads outside the workspace":                func(b texts) { b["1/files/../../x"] = "" },
	} {
		entries := unzipped(t, backupOf(t, threeChats()))
		damage(entries)
		_, err := archive.ReadBackup(zipped(t, entries))
		assert.ErrorContains(t, err, want)
	}
}

func TestACurrentChatThatIsNotThereBecomesTheFirst(t *testing.T) {
	for _, current := range []int{-1, 3} {
		ws := threeChats()
		ws.Current = current
		back, err := archive.ReadBackup(backupOf(t, ws))
		require.NoError(t, err)
		assert.Zero(t, back[0].Current)
	}
}

func TestABackupFromBeforeChatsOpensWhole(t *testing.T) {
	back, err := archive.ReadBackup(zipped(t, texts{
		manifest:               `{"format": 1, "workspaces": [{"name": "old", "files": 1, "messages": 1}]}`,
		"1/conversation.jsonl": `{"role":"user","parts":[{"type":"text","text":"hi"}]}` + "\n",
		"1/files/a/b.txt":      "x",
	}))
	require.NoError(t, err)
	assert.Equal(t, []archive.Workspace{{Name: "old", Files: texts{"a/b.txt": "x"}.files(), Messages: said("hi")}}, back)
}

func TestAnUnzippedBackupIsRestored(t *testing.T) {
	ws := threeChats()
	ws.Files = texts{"node_modules/kept.js": "k", "inner.zip": "not unpacked", manifest: "its own"}.files()
	entries := unzipped(t, backupOf(t, ws))
	for _, top := range []string{"", "backup (1)/", "Downloads/backup/"} {
		folder := entries.under(top)
		maps.Copy(folder, texts{top + ".DS_Store": "", top + "1/.DS_Store": "", top + "1/files/.DS_Store": "", "__MACOSX/._1": ""})
		again := texts{"again.zip": string(zipped(t, folder))}
		for _, dropped := range []texts{folder, again} {
			in, err := drop(dropped)
			require.NoError(t, err)
			assert.Equal(t, archive.Import{Workspaces: []archive.Workspace{ws}}, in, top)
		}
	}
	delete(entries, "1/files/inner.zip")
	_, err := drop(entries.under("backup/"))
	assert.ErrorContains(t, err, `"site" has 2 of 3 files`)
}

func TestAManifestAmongOtherFilesIsOnlyAFile(t *testing.T) {
	project := unzipped(t, backupOf(t, oneChat())).under("app/")
	project["app/index.html"] = ""
	for _, dropped := range []texts{project, {manifest: "{}"}} {
		in, err := drop(dropped)
		require.NoError(t, err)
		assert.Equal(t, archive.Import{Files: dropped.files()}, in)
	}
}

func TestRestoredTemplatesOverwriteNothing(t *testing.T) {
	have := texts{"agenthub/same/a.md": "1", "agenthub/Poet/a.md": "mine", "agenthub/poet/b.md": "b", "notes.md": "mine"}
	restored := texts{
		"agenthub/same/a.md": "1", "agenthub/new/a.md": "n", "notes.md": "theirs",
		"agenthub/poet/a.md": "theirs", "agenthub/poet/b.md": "b", "agenthub/poet-2/a.md": "second",
	}
	add, renamed := archive.MergeTemplates(have.files(), restored.files())
	assert.Equal(t, texts{
		"agenthub/new/a.md": "n", "notes-2.md": "theirs",
		"agenthub/poet-3/a.md": "theirs", "agenthub/poet-3/b.md": "b", "agenthub/poet-2/a.md": "second",
	}, textsOf(add))
	assert.Equal(t, []string{"agenthub/poet as agenthub/poet-3", "notes.md as notes-2.md"}, renamed)

	add, renamed = archive.MergeTemplates(append(have.files(), add...), restored.files())
	assert.Empty(t, add, "the second time")
	assert.Empty(t, renamed)
}
