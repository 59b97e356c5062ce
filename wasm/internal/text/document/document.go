// Package document gives the text of Excel and Word files, as Markdown. It belongs in the toolchain, not in the core.
package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
)

const (
	// maxUnpacked bounds the parts that are read, which pictures are not.
	maxUnpacked = 128 << 20
	maxText     = 32 << 20
)

var (
	errEncrypted = errors.New("it is protected by a password; save a copy without one")
	errOld       = errors.New("it is in the format of Office 97-2003; save it as .xlsx or .docx")
	errOther     = errors.New("it is neither an Excel workbook nor a Word document; save it as .xlsx or .docx")
	errTooLarge  = errors.New("it unpacks to more than can be read; save the part that is needed as CSV or text")
	errEmpty     = errors.New("it holds no text; pictures in it are not read")
)

func damaged(cause error) error {
	if cause == nil || errors.Is(cause, errTooLarge) {
		return cause
	}
	return fmt.Errorf("it is damaged (%w)", cause)
}

// Text reads a workbook or a document, whichever data holds. An error reads as a clause about "it".
func Text(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) { // the old container, in which encrypted files still come
		if bytes.Contains(data, []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))) {
			return "", errEncrypted
		}
		return "", errOld
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", damaged(errors.New("it is cut short, or is no Office file"))
	}
	file := &office{parts: map[string]*zip.File{}}
	for _, part := range zipped.File {
		file.parts[partKey(part.Name)] = part
	}
	main := file.related("").ofKind("officeDocument")
	switch {
	case file.err != nil:
		return "", damaged(file.err)
	case path.Ext(main) != ".xml":
		return "", errOther
	}
	switch root := file.tree(main); {
	case root.name == "workbook":
		file.workbook(main, root)
	case root.name == "document":
		file.word(main, root)
	case file.err == nil:
		return "", errOther
	}
	text := strings.TrimSpace(file.out.String())
	if file.err != nil {
		return "", damaged(file.err)
	} else if text == "" {
		return "", errEmpty
	}
	return text, nil
}

// office is a file being read. After its first error, reading gives nothing and writing does nothing.
type office struct {
	parts    map[string]*zip.File
	unpacked uint64
	out      strings.Builder
	err      error
}

func (o *office) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

func (o *office) write(texts ...string) {
	for _, text := range texts {
		if o.out.Len()+len(text) > maxText {
			o.fail(errTooLarge)
		}
		if o.err != nil {
			return
		}
		o.out.WriteString(text)
	}
}

var inCell = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>")

// writeRow writes a row of a table, and the rule under it if it is the first.
func (o *office) writeRow(cells []string, first bool) {
	for _, cell := range cells {
		if o.err == nil {
			o.write("| ", inCell.Replace(cell), " ")
		}
	}
	if o.write("|\n"); first {
		o.write(strings.Repeat("|---", len(cells)), "|\n")
	}
}
