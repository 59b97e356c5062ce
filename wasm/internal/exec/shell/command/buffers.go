package command

import (
	"bufio"
	"io"
	"sync"
)

// Buffers are lent, because a command may go through thousands of files that are far smaller than one.
var (
	readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, chunk) }}
	chunks  = sync.Pool{New: func() any { return new([chunk]byte) }}
)

// buffer reads r a chunk at a time, until done is called.
func buffer(r io.Reader) (buffered *bufio.Reader, done func()) {
	if already, ok := r.(*bufio.Reader); ok {
		return already, func() {}
	}
	buffered = readers.Get().(*bufio.Reader)
	buffered.Reset(r)
	return buffered, func() {
		buffered.Reset(nil)
		readers.Put(buffered)
	}
}

// copyAll is io.Copy with a lent buffer.
func copyAll(w io.Writer, r io.Reader) (int64, error) {
	lent := chunks.Get().(*[chunk]byte)
	defer chunks.Put(lent)
	return io.CopyBuffer(w, r, lent[:])
}
