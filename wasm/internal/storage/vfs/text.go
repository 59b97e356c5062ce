package vfs

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Why a file is not text. Each reads on from "PATH: ".
var (
	ErrBinary   = errors.New("it is a binary file, or text in an unknown encoding such as UTF-16 without a BOM")
	ErrEncoding = errors.New("it is text in an unknown encoding; save it as UTF-8")
)

// Text decodes a file: UTF-8, or what its BOM says. The BOM is dropped and line ends are kept.
// Whatever would not survive Recode unchanged is refused.
func Text(data []byte) (string, error) {
	if marked := byBOM(data); marked != nil {
		decoded, err := marked.NewDecoder().Bytes(data)
		if err != nil || bytes.IndexByte(decoded, 0) >= 0 || !bytes.Equal(Recode(data, string(decoded)), data) {
			return "", ErrEncoding
		}
		return string(decoded), nil
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", ErrBinary
	}
	if !utf8.Valid(data) {
		return "", ErrEncoding
	}
	return string(data), nil
}

// Recode encodes text as original was encoded, BOM included.
func Recode(original []byte, text string) []byte {
	marked := byBOM(original)
	if marked == nil {
		return []byte(text)
	}
	data, _ := marked.NewEncoder().Bytes([]byte(text)) // Unicode's encodings can hold any text
	return data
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
