package toolbox

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADocumentIsReadOnceAndPagedAsText(t *testing.T) {
	reads := 0
	d := newFixture(t, fileSet{"a.XLSX": "PK\x00", "report": "%PDF-1.4", "bad.docx": "\x00bad", "table.xls": "a,b", "b.zip": "PK\x00\x01"}, func(w *Workspace) {
		w.ReadDocument = func(_ context.Context, data []byte) (string, error) {
			if reads++; strings.Contains(string(data), "bad") {
				return "", errors.New("it is damaged")
			}
			return "one\n" + string(data[:2]) + "\nthree", nil
		}
	})
	assert.Contains(t, d.call("read", given{"path": "a.XLSX", "limit": 1}), "1\tone\n[Lines 1-1 of 3. For the rest, read with offset 2.]")
	assert.Equal(t, "[This is the text of a.XLSX. Other tools see only its bytes.]\n2\tPK\n3\tthree", d.call("read", given{"path": "a.XLSX", "offset": 2}))
	assert.Equal(t, 1, reads)
	assert.Contains(t, d.call("read", given{"path": "report"}), "2\t%P")
	assert.Equal(t, "1\ta,b", d.call("read", given{"path": "table.xls"}))
	d.refuses("read", given{"path": "bad.docx"}, "bad.docx cannot be read: it is damaged")
	d.refuses("read", given{"path": "b.zip"}, "cannot be shown")
}
