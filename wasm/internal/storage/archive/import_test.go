package archive_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/model/picture"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

func textsOf(files []vfs.Change) texts {
	all := texts{}
	for _, file := range files {
		all[file.Path] = string(file.Data)
	}
	return all
}

func (all texts) under(folder string) texts {
	moved := texts{}
	for path, text := range all {
		moved[folder+path] = text
	}
	return moved
}

// drop does as the page does: it offers the files, and sends those that are asked for.
func drop(all texts) (archive.Import, error) {
	var offers []archive.Offer
	files := all.files()
	for _, file := range files {
		offers = append(offers, archive.Offer{Path: file.Path, Size: int64(len(file.Data))})
	}
	take, _, err := archive.Plan(offers)
	if err != nil {
		return archive.Import{}, err
	}
	var taken []vfs.Change
	for _, i := range take {
		taken = append(taken, files[i])
	}
	return archive.Unpack(taken, archive.Unzip)
}

func TestZipsThatOtherToolsMade(t *testing.T) {
	want := texts{"app/a b.txt": "one\r\ntwo", "app/é/报告.md": string(bytes.Repeat([]byte("text "), 5000)), "app/empty": "", "app/x.bin": "\x00\xff"}
	source := t.TempDir()
	for _, all := range []texts{want, {"app/.git/HEAD": "", "app/.DS_Store": "", "__MACOSX/app/._x.bin": "fork"}} {
		for name, text := range all {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(source, name)), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(source, name), []byte(text), 0o644))
		}
	}
	const python = `import glob, os, sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.%s) as z:
    for folder, _, names in os.walk("."):
        for name in names: z.write(os.path.join(folder, name))`
	for name, c := range map[string]struct {
		command []string
		refusal string
	}{
		"zip, streamed as macOS does": {command: []string{"zip", "-qr", "-", "."}},
		"zip, encrypted":              {[]string{"zip", "-qr", "-P", "secret", "-", "."}, "protected by a password"},
		"Python, stored":              {command: []string{"python3", "-c", fmt.Sprintf(python, "ZIP_STORED")}},
		"Python, deflated":            {command: []string{"python3", "-c", fmt.Sprintf(python, "ZIP_DEFLATED")}},
		"Python, bzip2":               {[]string{"python3", "-c", fmt.Sprintf(python, "ZIP_BZIP2")}, "a method other than deflate"},
	} {
		t.Run(name, func(t *testing.T) {
			command := exec.Command(c.command[0], c.command[1:]...)
			command.Dir = source
			data, err := command.Output()
			if errors.Is(err, exec.ErrNotFound) {
				t.Skip(c.command[0], "is not installed")
			}
			require.NoError(t, err)
			in, err := drop(texts{"App.ZIP": string(data)})
			if c.refusal != "" {
				assert.ErrorContains(t, err, c.refusal)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, want, textsOf(in.Files))
			assert.Equal(t, []string{"__MACOSX/", "app/.DS_Store", "app/.git/"}, in.Skipped)
		})
	}
}

func TestNamesAsWindowsWritesThem(t *testing.T) {
	in, err := drop(texts{"a.zip": string(zipped(t, texts{`app\`: "", "app\\caf\x82.txt": "x"}))})
	require.NoError(t, err)
	assert.Equal(t, texts{"app/café.txt": "x"}, textsOf(archive.Place(in.Files, vfs.Memory(nil)).Files))
	assert.Contains(t, in.Remarks[0], "code page 437")
}

// declaring makes a ZIP of empty files that each claim a size.
func declaring(t *testing.T, files int, size uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := range files {
		_, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i), UncompressedSize64: size})
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestABadDropIsRefusedWhole(t *testing.T) {
	good := string(zipped(t, texts{"a.txt": "some text"}))
	flipped := []byte(good)
	flipped[46] ^= 1 // in the packed text
	for want, dropped := range map[string]texts{
		"a.zip: it is damaged or cut short": {"a.zip": good[:len(good)-10]},
		`"a.txt" in it is damaged`:          {"a.zip": string(flipped)},
		`"0" in it is damaged`:              {"a.zip": declaring(t, 1, 5)},
		`"../x" in it leads outside`:        {"a.zip": string(zipped(t, texts{"../x": ""}))},
		`"/x" in it leads outside`:          {"a.zip": string(zipped(t, texts{"/x": ""}))},
		"limit for one file is 64 MB":       {"a.zip": declaring(t, 1, vfs.MaxFileSize+1)},
		"limit for one import is 512 MB":    {"a.zip": declaring(t, 9, vfs.MaxFileSize)},
		"limit for one workspace is 20000":  {"a.zip": declaring(t, vfs.MaxFiles+1, 0)},
		"two of the files are named a.txt":  {"a.zip": good, "a.txt": ""},
		"import it apart from other files":  {"b.zip": string(backupOf(t, oneChat())), "a.txt": ""},
	} {
		in, err := drop(dropped)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, in.Workspaces, want)
	}
}

func TestOnlyAZipThatComesByItselfIsUnpacked(t *testing.T) {
	kept := texts{"app/a.zip": string(zipped(t, texts{"x": ""})), "layout.skill": "(procedure)"}
	in, err := drop(kept)
	require.NoError(t, err)
	assert.Equal(t, kept, textsOf(in.Files))
}

func TestTheJavaScriptButterCupsDataIsConverted(t *testing.T) {
	stored := texts{
		archive.LegacyList:   `{"list": [{"id": 7, "name": "old"}, {"id": "b"}]}`,
		"buttercup.vfs.v1.7": `{"A.txt": "first", "a.txt": "second"}`,
		"buttercup.session.v1.7": `[{"role": "user", "parts": [{"type": "text", "text": "hi"}, {"type": "image", "dataURL": "data:image/png;base64,AAAA"}]},
			{"role": "assistant", "parts": [{"type": "tool_use", "id": 1, "name": "read", "input": "odd"}]},
			{"role": "user", "parts": [{"type": "tool_result", "id": 1, "name": "read", "error": "no such file"}]}]`,
		"buttercup.vfs.v1.b": `{`,
	}
	noPicture := func(context.Context, []byte) (picture.Fitted, error) {
		return picture.Fitted{}, errors.New("no picture")
	}
	in, err := archive.ReadLegacy(t.Context(), func(key string) (string, error) { return stored[key], nil }, noPicture)
	require.NoError(t, err)
	assert.Equal(t, []archive.Workspace{{Name: "old", Files: texts{"A.txt": "first"}.files(), Messages: []llm.Message{
		{Role: llm.User, Parts: []llm.Part{{Type: llm.TextPart, Text: "hi"}, {Type: llm.TextPart, Text: "[A picture stood here that could not be imported.]"}}},
		{Role: llm.Assistant, Parts: []llm.Part{{Type: llm.CallPart, Call: &llm.Call{ID: "1", Name: "read", Args: []byte("{}")}}}},
		llm.Answer(llm.Result{CallID: "1", Name: "read", Text: "no such file", IsError: true}),
	}}, {Name: "b"}}, in.Workspaces)
	require.Len(t, in.Remarks, 2)
	assert.Contains(t, in.Remarks[0], "a.txt")
	assert.Contains(t, in.Remarks[1], "buttercup.vfs.v1.b is damaged")
}
