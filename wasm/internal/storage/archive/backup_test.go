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
