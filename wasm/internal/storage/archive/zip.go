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
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return StreamZip(w, paths, func(i int) ([]byte, error) { return files[i].Data, nil })
}

// StreamZip is WriteZip for files that are read one at a time, by their position.
func StreamZip(w io.Writer, paths []string, read func(int) ([]byte, error)) error {
	out, now := zip.NewWriter(w), time.Now()
	for i, name := range paths {
		data, err := read(i)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now}
		header.SetMode(0o644)
		entry, err := out.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(data); err != nil {
			return err
		}
	}
	return out.Close()
}

// Unzipped is what a ZIP held.
type Unzipped struct {
	Import
	// Backup says that the files are the entries of a backup, with none skipped.
	Backup bool
	// Used counts this ZIP and what came before it.
	Used Budget
}

// Unzipper is Unzip. The core has the toolchain run it, and so stays without a reader of ZIPs.
type Unzipper func(data []byte, used Budget) (Unzipped, error)

// Unzip checks every name and size before it unpacks anything.
func Unzip(data []byte, used Budget) (Unzipped, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Unzipped{}, errors.New("it is damaged or cut short, or is not a ZIP")
	}
	z := Unzipped{Used: used}
	wanted, err := z.choose(r.File)
	if err != nil {
		return Unzipped{}, err
	}
	for _, f := range wanted {
		data, err := extract(f)
		if err != nil {
			return Unzipped{}, err
		}
		z.Files = append(z.Files, vfs.Change{Path: slashed(f.Name), Data: data})
	}
	return z, nil
}

func (z *Unzipped) choose(all []*zip.File) (wanted []*zip.File, err error) {
	var names []vfs.Change
	for _, f := range all {
		if !utf8.ValidString(f.Name) {
			f.Name, _ = charmap.CodePage437.NewDecoder().String(f.Name) // it has a letter for every byte
			z.Remarks = []string{"Some names in the ZIP are not UTF-8. They were read as code page 437, the ZIP default, so check their accents."}
		}
		if err := checkInside(f.Name); err != nil {
			return nil, err
		}
		if !isFolder(f) {
			names = append(names, vfs.Change{Path: slashed(f.Name)})
		}
	}
	_, z.Backup = zippedBackup(names)
	for _, f := range all {
		switch {
		case !z.Backup && z.skips(f.Name) || isFolder(f):
		case f.Mode()&fs.ModeSymlink != 0:
			z.Skipped = append(z.Skipped, f.Name+" (a link)")
		case z.Backup:
			wanted, err = append(wanted, f), z.Used.addBytes(size(f))
		default:
			wanted, err = append(wanted, f), z.Used.addFile(f.Name, size(f))
		}
		if err != nil {
			return nil, err
		}
	}
	return wanted, nil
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
