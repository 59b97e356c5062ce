package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"buttercup/wasm/internal/storage/vfs"
)

// WriteZip writes files as a ZIP, byte for byte.
func WriteZip(w io.Writer, files []vfs.Change) error {
	out, now := zip.NewWriter(w), time.Now()
	for _, file := range files {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: now}
		header.SetMode(0o644)
		entry, err := out.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(file.Data); err != nil {
			return err
		}
	}
	return out.Close()
}

func openZip(data []byte) (*zip.Reader, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("it is damaged or cut short, or is not a ZIP")
	}
	return r, nil
}

// unzip checks every name and size before it unpacks anything.
func (in *Import) unzip(data []byte, total *budget) error {
	r, err := openZip(data)
	if err != nil {
		return err
	}
	if b, ok := zippedBackup(r); ok {
		all, err := b.read(total)
		in.Workspaces = append(in.Workspaces, all...)
		return err
	}
	var wanted []*zip.File
	for _, f := range r.File {
		if !utf8.ValidString(f.Name) {
			f.Name, _ = charmap.CodePage437.NewDecoder().String(f.Name) // it has a letter for every byte
			in.Remarks = append(in.Remarks, "Some names in the ZIP are not UTF-8. They were read as code page 437, the ZIP default, so check their accents.")
		}
		if err := checkInside(f.Name); err != nil {
			return err
		}
		switch {
		case in.skips(f.Name) || isFolder(f):
		case f.Mode()&fs.ModeSymlink != 0:
			in.Skipped = append(in.Skipped, f.Name+" (a link)")
		default:
			if err := total.addFile(f.Name, size(f)); err != nil {
				return err
			}
			wanted = append(wanted, f)
		}
	}
	for _, f := range wanted {
		data, err := extract(f)
		if err != nil {
			return err
		}
		in.Files = append(in.Files, vfs.Change{Path: f.Name, Data: data})
	}
	return nil
}

func isFolder(f *zip.File) bool { return f.Mode().IsDir() || strings.HasSuffix(slashed(f.Name), "/") }

// checkInside is stricter than vfs.Clean, which forgives a model's leading slash: no honest ZIP has one.
func checkInside(name string) error {
	if s := slashed(name); len(s) > 1 && s[0] == '/' || slices.Contains(strings.Split(s, "/"), "..") {
		return fmt.Errorf("the path %q in it leads outside the workspace", name)
	}
	return nil
}

func size(f *zip.File) int64 { return int64(min(f.UncompressedSize64, math.MaxInt64)) }

// extract gives exactly the declared size, which has been checked, or an error.
func extract(f *zip.File) ([]byte, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return nil, errors.New("it is protected by a password; unpack it and drop the folder")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("%q in it is packed by a method other than deflate; unpack it and drop the folder", f.Name)
	}
	data := make([]byte, size(f))
	if err == nil {
		_, err = io.ReadFull(r, data)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r) // the checksum is compared, and a byte too many refused, at the end
	}
	if err != nil {
		return nil, fmt.Errorf("%q in it is damaged", f.Name)
	}
	return data, nil
}
