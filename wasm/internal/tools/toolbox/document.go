package toolbox

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// isDocument takes text for what it is, whatever its name: many a .xls is HTML or CSV. A PDF, though, can be all ASCII.
func isDocument(name string, data []byte, isText bool) bool {
	endings := []string{".pdf", ".xlsx", ".xlsm", ".xltx", ".xls", ".docx", ".docm", ".dotx", ".doc"}
	ending := strings.ToLower(path.Ext(name))
	if ending == ".pdf" {
		data = bytes.TrimLeft(data, "\ufeff \t\r\n")
	}
	return bytes.HasPrefix(data, []byte("%PDF-")) || !isText && slices.Contains(endings, ending)
}

// document gives a document's text. The last one is kept, since a long one is read in many calls.
func (r *fileReader) document(ctx context.Context, w Workspace, name string, data []byte) (string, error) {
	w.saw(name) // its bytes cannot be seen, so no more reading would make it safer to replace
	version := w.FS.Tree().Version(name)
	r.mu.Lock()
	last := r.lastDocument
	r.mu.Unlock()
	if last.version == version {
		return last.text, nil
	}
	text, err := w.ReadDocument(ctx, data)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w", name, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastDocument.version, r.lastDocument.text = version, text
	return text, nil
}
