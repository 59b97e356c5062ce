package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
)

const (
	// zstdMagic starts a Zstandard file, which is how Codex keeps its older rollouts.
	zstdMagic = "\x28\xb5\x2f\xfd"
	// zstdWindow is the most that the zstd program lets a file ask for.
	zstdWindow = 128 << 20
)

// readAll refuses a file by its size, before any of it is read. A pipe has none, so it is
// read in pieces, which are joined only if they stay within the limit.
func readAll(source io.Reader) ([]byte, error) {
	size := 1 << 20
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > MaxBytes {
				return nil, ErrTooLarge
			}
			size = max(size, int(info.Size())+1)
		}
	}
	var pieces [][]byte
	for total := 0; total <= MaxBytes; {
		piece := make([]byte, size)
		n, err := io.ReadFull(source, piece)
		pieces, total = append(pieces, piece[:n]), total+n
		switch {
		case err == nil || total > MaxBytes:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			return bytes.Join(pieces, nil), nil
		}
	}
	return nil, ErrTooLarge
}

// Unpack gives the contents of a Zstandard file, if they are within a limit, and any other data as it is.
// It measures them first, so that a small file of many gigabytes takes no memory.
func Unpack(data []byte, limit int64) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte(zstdMagic)) {
		return data, nil
	}
	decoder, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	size, err := io.Copy(io.Discard, io.LimitReader(decoder, limit+1))
	if err != nil {
		return nil, fmt.Errorf("it is a Zstandard file that cannot be unpacked: %w", err)
	}
	if size > limit {
		return nil, fmt.Errorf("unpacked, %w", tooLarge(limit))
	}
	return decoder.DecodeAll(data, make([]byte, 0, size))
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than %d MB, which is the limit for a trace", limit>>20)
}
