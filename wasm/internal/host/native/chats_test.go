//go:build !js

package native

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/workspace"
)

// chats gives each chat on disk as its title and its texts. The current one's title ends in a star.
func (b *fixture) chats() (all [][]string) {
	b.Helper()
	chats, err := b.Chats()
	require.NoError(b, err)
	for _, c := range chats {
		if c.Current {
			c.Title += "*"
		}
		texts := []string{c.Title}
		for _, m := range c.Messages {
			texts = append(texts, m.Text())
		}
		all = append(all, texts)
	}
	return all
}

// threeChats leaves a gap in the ids, so that a store which is filled again gives other ones.
func threeChats(t *testing.T) (*fixture, [][]string) {
	b := newFixture(t)
	b.step("one")
	for _, title := range []string{"gone", "Beans", ""} {
		b.say("/new " + title)
		b.step("in " + title + "!")
	}
	b.say("/resume beans")
	b.open(func(r *Running, _ *workspace.Chat) { require.NoError(t, r.workspace().Chats()[1].Delete(t.Context())) })
	return b, [][]string{{"one", "one"}, {"Beans*", "in Beans!"}, {"in !", "in !"}}
}

func TestContextHoldsTheChatThatGoesOn(t *testing.T) {
	b, want := threeChats(t)
	assert.Equal(t, want, b.chats())
	assert.Equal(t, []string{"in Beans!"}, b.texts())
	require.NoError(t, os.WriteFile(b.path(contextFile), []byte(`{"role":"user","parts":[{"type":"text","text":"edited"}]}`), 0o600))
	b.say("/resume 1")
	assert.Equal(t, []string{"one"}, b.texts())
	assert.Equal(t, [][]string{{"one*", "one"}, {"Beans", "edited"}, want[2]}, b.chats())
	b.say("/undo")
	assert.Equal(t, [][]string{{"one*", "one"}, {"Beans", "in Beans!"}, want[2]}, b.chats())
	files, err := os.ReadDir(b.path(chatsFolder))
	require.NoError(t, err)
	assert.Len(t, files, 2, "no copy of a deleted chat, or of an undone message, stays")
}

func TestOnlyASessionOfSeveralChatsHasTheNewFormat(t *testing.T) {
	b := newFixture(t)
	format := func() int {
		s, err := b.home.Find(b.ID)
		require.NoError(t, err)
		return s.Format
	}
	b.step("one")
	b.say("/chats rename Peas")
	assert.Equal(t, oneChatFormat, format())
	b.say("/new")
	assert.Equal(t, manyChatsFormat, format())
}

func TestChatsOutliveAnyOneOfTheirRecords(t *testing.T) {
	for _, lost := range [][]string{{storeFile}, {mirrorFile}, {chatsFile}, {chatsFolder}, {contextFile}, {storeFile, mirrorFile}, {chatsFile, mirrorFile}} {
		b, want := threeChats(t)
		for _, name := range lost {
			require.NoError(t, os.RemoveAll(b.path(name)))
		}
		assert.Contains(t, b.say("/chats"), "2. Beans (", lost)
		assert.Equal(t, want, b.chats(), lost)
	}
}

func TestWithoutStoreAndListOnlyTitlesAndOrderAreLost(t *testing.T) {
	b, _ := threeChats(t)
	require.NoError(t, os.Remove(b.path(storeFile)))
	require.NoError(t, os.WriteFile(b.path(chatsFile), []byte("oops"), 0o600))
	require.ErrorContains(t, b.try(nil), "correct or delete it")
	require.NoError(t, os.Remove(b.path(chatsFile)))
	b.say("/rules")
	assert.ElementsMatch(t, [][]string{{"one", "one"}, {"in Beans!*", "in Beans!"}, {"in !", "in !"}}, b.chats())
}

// A folder in the way of a record stops a switch at that write, as a kill would.
func TestASwitchThatIsCutShortLosesNoChat(t *testing.T) {
	for _, blocked := range []string{chatsFile, contextFile, mirrorFile} {
		for _, keepStore := range []bool{true, false} {
			b, _ := threeChats(t)
			b.open(func(r *Running, _ *workspace.Chat) {
				name := b.path(blocked)
				require.NoError(t, os.Rename(name, name+".kept"))
				require.NoError(t, os.MkdirAll(filepath.Join(name, "in the way"), 0o700))
				r.workspace().Chats()[0].Show()
				require.Error(t, r.workspace().SaveShown(t.Context()))
				require.NoError(t, os.RemoveAll(name))
				require.NoError(t, os.Rename(name+".kept", name))
			})
			want := [][]string{{"one*", "one"}, {"Beans", "in Beans!"}, {"in !", "in !"}}
			if !keepStore {
				require.NoError(t, os.Remove(b.path(storeFile)))
			}
			if !keepStore && blocked == chatsFile { // only the store knew of the switch
				want[0][0], want[1][0] = "one", "Beans*"
			}
			b.say("/rules")
			assert.Equal(t, want, b.chats(), "%s, store kept: %t", blocked, keepStore)
		}
	}
}

func TestABackupCarriesEveryChat(t *testing.T) {
	b, want := threeChats(t)
	b.edit("a.txt", "a")
	backup, _, err := b.Export()
	require.NoError(t, err)
	read, err := archive.ReadBackup(backup)
	require.NoError(t, err)
	assert.Equal(t, []string{"", "Beans", ""}, []string{read[0].Title, read[0].Chats[0].Title, read[0].Chats[1].Title})

	made, _, err := b.home.Import(t.Context(), backup)
	require.NoError(t, err)
	b.Session = made[0]
	assert.Equal(t, manyChatsFormat, b.Format)
	assert.Equal(t, want, b.chats())
	b.open(func(r *Running, _ *workspace.Chat) {
		for _, chat := range r.workspace().Chats() {
			assert.Equal(t, chat.Tree().ID(), chat.Seen().ID(), "the files that came with it are no news")
		}
	})
}
