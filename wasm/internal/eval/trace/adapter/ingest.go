package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"buttercup/wasm/internal/eval/trace"
	"buttercup/wasm/internal/model/llm"
)

// MaxBytes is the size of the largest trace.
const MaxBytes = 256 << 20

// ErrTooLarge refuses a trace of more than MaxBytes.
var ErrTooLarge = tooLarge(MaxBytes)

// probed is how many records are looked at to detect the format.
const probed = 500

// Options adjust the reading of a trace.
type Options struct {
	// Adapter is the id of the format. If it is empty, the format is detected.
	Adapter string
	// Files are the files from before the run, so that edits to them can be followed.
	Files map[string]string
	// Directory is where the agent worked, for a trace that does not say.
	Directory string
}

// Records gives a file's JSON values in order: its lines, or the items of its list.
// The Recorder has been told of each one's place; source is for the reader that adds a time.
type Records iter.Seq2[string, Value]

// IngestPath reads the trace in a file.
func (reg Registry) IngestPath(path string, options Options) (*trace.Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	t, err := reg.IngestReader(file, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// IngestReader reads a trace to its end.
func (reg Registry) IngestReader(source io.Reader, options Options) (*trace.Trace, error) {
	data, err := readAll(source)
	if err != nil {
		return nil, err
	}
	return reg.Ingest(data, options)
}

// IngestText reads a trace that is already text.
func (reg Registry) IngestText(text string, options Options) (*trace.Trace, error) {
	return reg.Ingest([]byte(text), options)
}

// Ingest reads a trace. Lines that cannot be read become its Problems. An error reads on from "PATH: ".
func (reg Registry) Ingest(data []byte, options Options) (*trace.Trace, error) {
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	data, err := Unpack(data, MaxBytes)
	if err != nil {
		return nil, err
	}
	candidates := reg
	if options.Adapter != "" {
		a, err := reg.Find(options.Adapter)
		if err != nil {
			return nil, err
		}
		candidates = Registry{a}
	}
	f, err := split(data)
	if err != nil {
		return nil, fmt.Errorf("%w. %s", err, reg.known())
	}
	a, ok := candidates.detect(f)
	if !ok {
		return nil, reg.mismatch(f, options.Adapter)
	}
	if !a.Available() {
		return nil, fmt.Errorf("the adapter %s is not available in this program", a.ID)
	}

	r := trace.NewRecorder()
	a.read(r, func(yield func(string, Value) bool) {
		for source, record := range f.records(a) {
			if r.At(source, record.Get("timestamp").Time()); r.Err() != nil || !yield(source, record) {
				return
			}
		}
	})
	if err := r.Err(); err != nil {
		return nil, err
	}
	if r.RunID == "" {
		r.RunID = "run-" + llm.DigestOf(f.first().Text()).Hash
	}
	r.Directory = cmp.Or(r.Directory, options.Directory)
	t := r.Finish(a.ID, options.Files)
	t.Untimed = f.unreadableTime(a)
	f.problems = append(f.problems, t.Problems...)
	if t.Problems = f.problems; len(t.Events) == 2 {
		return nil, f.explain(fmt.Errorf("it looks like %s, but holds no message, model call or tool call", a.Name))
	}
	return t, nil
}

// unreadableTime describes the first time that is spelt in a way that cannot be read without a guess, such as 01/02/2026.
func (f *file) unreadableTime(a Adapter) string {
	seen := 0
	for source, record := range f.records(a) {
		if at := record.Get("timestamp", "start_time", "steps.0.timestamp"); at.String() != "" && at.Time().IsZero() {
			return fmt.Sprintf("%s has the time %.40q, and times must be like 2026-01-02T03:04:05Z, or counted from 1970", source, at.String())
		}
		if seen++; seen == probed {
			break
		}
	}
	return ""
}

func (reg Registry) detect(f *file) (Adapter, bool) {
	for _, a := range reg {
		seen := 0
		for _, record := range f.records(a) {
			if a.recognises(record) {
				return a, true
			}
			if seen++; seen == probed {
				break
			}
		}
	}
	return Adapter{}, false
}

func (reg Registry) mismatch(f *file, wanted string) error {
	if a, ok := reg.detect(f); ok {
		return fmt.Errorf("its format is %s, not %s", a.ID, wanted)
	}
	return fmt.Errorf("%w. %s", f.explain(errors.New("its format is unknown")), reg.known())
}

func (reg Registry) known() string {
	var names []string
	for _, a := range reg {
		names = append(names, a.Name)
	}
	return "The known formats are: " + strings.Join(names, ", ")
}
