package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Why a file is not text. Each reads on from "PATH: ".
var (
	ErrBinary   = errors.New("it is a binary file, or text in an unknown encoding such as UTF-16 without a BOM")
	ErrEncoding = errors.New("it is text in an unknown encoding; save it as UTF-8")
)

// Encoding is how a file's text is stored, BOM included. The zero value is UTF-8.
type Encoding struct{ codec encoding.Encoding }

// UTF8WithBOM is the UTF-8 that Excel recognises.
func UTF8WithBOM() Encoding { return Encoding{unicode.UTF8BOM} }

// IsLegacy reports whether it is Windows-1252. A file cannot say so, so whoever is given its text should be told.
func (e Encoding) IsLegacy() bool { return e.codec == charmap.Windows1252 }

// Decode reads a file in the encoding that its BOM names, else as UTF-8, else as Windows-1252, which Excel writes.
// The BOM is dropped and line ends are kept. Whatever Encode would not give back byte for byte is refused.
func Decode(data []byte) (string, Encoding, error) {
	e := Encoding{byBOM(data)}
	switch {
	case e.codec != nil:
	case bytes.IndexByte(data, 0) >= 0:
		return "", Encoding{}, ErrBinary
	case utf8.Valid(data):
		return string(data), e, nil
	default:
		e.codec = charmap.Windows1252
	}
	text, err := e.codec.NewDecoder().String(string(data))
	if again, _ := e.Encode(text); err != nil || strings.IndexByte(text, 0) >= 0 || !bytes.Equal(again, data) {
		return "", Encoding{}, ErrEncoding
	}
	return text, e, nil
}

// Encode gives the bytes of a text. An error names the first character that the encoding lacks, and reads on from "PATH: ".
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.codec == nil {
		return []byte(text), nil
	}
	data, err := e.codec.NewEncoder().Bytes([]byte(text))
	if err == nil || !e.IsLegacy() {
		return data, err
	}
	at := strings.IndexFunc(text, func(r rune) bool {
		_, held := charmap.Windows1252.EncodeRune(r)
		return !held
	})
	lacking, _ := utf8.DecodeRuneInString(text[at:])
	return nil, fmt.Errorf("it is in Windows-1252, which has no %#U (line %d)", lacking, strings.Count(text[:at], "\n")+1)
}

// Text is Decode for a file that has to be Unicode, such as code, JSON or YAML.
func Text(data []byte) (string, error) {
	text, e, err := Decode(data)
	if e.IsLegacy() {
		return "", ErrEncoding
	}
	return text, err
}

func byBOM(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return nil
}
