package command

import (
	"bufio"
	"io"
	"sync"
)

// readers are lent, because a command may go through thousands of files that are far smaller than a buffer.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, chunk) }}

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
	buffered, done := buffer(r)
	defer done()
	return buffered.WriteTo(w)
}
