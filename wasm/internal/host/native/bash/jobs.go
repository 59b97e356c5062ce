//go:build !js

package bash

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/host/native/hostpath"
	"buttercup/wasm/internal/text/phrase"
)

// mostJobs is how many may run at once in one session.
const mostJobs = 16

// Jobs is a session's commands that run in the background, numbered from 1. It outlasts the session's turns.
// The zero value has none, and it is safe for concurrent use.
type Jobs struct {
	mu        sync.Mutex
	all       []*process
	temporary string // made by temporaryFolder, or ""
}

func (j *Jobs) list() []*process {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.all)
}

func (j *Jobs) checkRoom() error {
	if len(slices.DeleteFunc(j.list(), func(p *process) bool { return !p.running() })) >= mostJobs {
		return fmt.Errorf("%d jobs are running, which is the limit; stop one with %s", mostJobs, jobTool)
	}
	return nil
}

func (j *Jobs) add(p *process) (number int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.all = append(j.all, p)
	return len(j.all)
}

func (j *Jobs) find(number int) (*process, error) {
	all := j.list()
	if number < 1 || number > len(all) {
		return nil, fmt.Errorf("there is no job %d. %s", number, j)
	}
	return all[number-1], nil
}

// Stop ends a job.
func (j *Jobs) Stop(number int) error {
	p, err := j.find(number)
	if err == nil {
		p.stop()
	}
	return err
}

// String lists the jobs.
func (j *Jobs) String() string {
	var rows []string
	for i, p := range j.list() {
		summary, _, _ := p.outcome()
		rows = append(rows, fmt.Sprintf("%d (%s): %.200s", i+1, summary, firstLine(p.command)))
	}
	if len(rows) == 0 {
		return "There are no jobs. They end with the run of ButterCup that started them."
	}
	return "The jobs:\n" + phrase.Lines(rows)
}

// temporaryFolder is the system's, unless home lies there: that cannot be allowed, so the commands get one of their own.
func (j *Jobs) temporaryFolder(home string) (_ string, err error) {
	if !hostpath.Holds(hostpath.Resolved(os.TempDir()), hostpath.Resolved(home)) {
		return os.TempDir(), nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.temporary == "" {
		j.temporary, err = os.MkdirTemp("", "buttercup-")
	}
	return j.temporary, err
}

// Close ends every job.
func (j *Jobs) Close() {
	var ending sync.WaitGroup
	for _, p := range j.list() {
		ending.Go(p.stop)
	}
	ending.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = os.RemoveAll(j.temporary) // the system clears what is left
	j.temporary = ""
}

func firstLine(command string) string {
	first, _, more := strings.Cut(strings.TrimSpace(command), "\n")
	if more {
		first += " …"
	}
	return first
}
