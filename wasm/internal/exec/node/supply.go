package node

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"buttercup/wasm/internal/exec/bundle"
	"buttercup/wasm/internal/exec/shell/command"
	"buttercup/wasm/internal/exec/shell/overlay"
	"buttercup/wasm/internal/storage/vfs"
)

// An allowance is how much of the workspace a process is handed unasked.
type allowance struct {
	folders, files  int
	bytes, eachFile int64
}

const stdinPath = "/dev/stdin"

// supply hands a process its files: the workspace's, and those of the packages in node_modules.
type supply struct {
	runtime *Runtime
	files   *overlay.FS
	input   *input
	home    project
	// key names, in the cache, the packages' files that this command wanted last time.
	key       string
	allowance allowance
	linker    func() *bundle.Transformer

	mu sync.Mutex
	// fetched is what earlier attempts asked for. installed is the part that is worth keeping.
	fetched, installed pack
	recalled           int
	workspaceMissed    bool
}

func (r *Runtime) newSupply(p command.Process, job Job) *supply {
	s := &supply{runtime: r, files: p.Files, input: &input{reader: p.Stdin}, allowance: allowance{60, 400, 2 << 20, 256 << 10}}
	s.home = findProject(p.Files, p.Dir)
	s.linker = sync.OnceValue(func() *bundle.Transformer {
		return bundle.NewTransformer(overlay.View{Files: p.Files}, r.Source, r.Compile, path.Join(".", s.home.folder))
	})
	program := job.Program
	if strings.Contains(job.Entry, modulesFolder) {
		program = job.Entry
	}
	s.key = fmt.Sprint(r.Source.CDN, " node ", s.home.key(), " ", program)
	s.installed, _ = r.Source.Host.Recall(s.key)
	s.recalled = len(s.installed)
	return s
}

// remember spares the next run of the command its questions and its restarts.
func (s *supply) remember() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.installed) > s.recalled {
		s.runtime.Source.Host.Remember(s.key, s.installed)
	}
}

// widen follows a restart. A script that missed one file of a large workspace may be reading them all.
func (s *supply) widen() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workspaceMissed {
		s.allowance = allowance{20_000, 100_000, min(s.allowance.bytes*16, overlay.MaxWritten), s.allowance.eachFile * 16}
		s.workspaceMissed = false
	}
}

// initial is what an attempt starts with.
func (s *supply) initial() [][]byte {
	var out pack
	left := s.allowance
	above := foldersAbove(s.home.folder)
	slices.Reverse(above)
	for _, folder := range above[:len(above)-1] {
		s.list(&out, folder, &allowance{})
	}
	for queue := []string{s.home.folder}; len(queue) > 0 && left.folders > 0; left.folders-- {
		queue = append(queue[1:], s.list(&out, queue[0], &left)...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return [][]byte{out, s.installed, s.fetched}
}

// list records a folder of the workspace, with the files that the allowance covers, and returns the folders worth a look.
func (s *supply) list(out *pack, folder string, left *allowance) (folders []string) {
	infos, err := s.files.ReadDir(folder)
	if err != nil {
		out.addResult(folder, nil, err)
		return nil
	}
	out.add(listedFolder, folder, 0)
	has := func(name string) bool {
		return slices.ContainsFunc(infos, func(info overlay.Info) bool { return info.Name() == name })
	}
	if folder == "/" {
		out.add(listedFolder, npxFolder, 0)
		if !has("tmp") {
			out.add(listedFolder, "/tmp", 0)
		}
	}
	if has(manifestFile) && !strings.Contains(folder, modulesFolder) {
		out.add(hiddenFolder, path.Join(folder, modulesFolder), 0)
	}
	for _, info := range infos {
		name := path.Join(folder, info.Name())
		switch {
		case info.IsDir():
			if out.add(unlistedFolder, name, 0); info.Name()[0] != '.' && info.Name() != modulesFolder {
				folders = append(folders, name)
			}
		case !s.addWhole(out, name, info.Size(), left):
			out.add(namedFile, name, info.Size())
		}
	}
	return folders
}

// addWhole leaves out a secrets file, whose reading may put a question to the user.
func (s *supply) addWhole(out *pack, name string, size int64, left *allowance) bool {
	if left.files == 0 || size > min(left.bytes, left.eachFile) || vfs.IsSecret(name[1:]) {
		return false
	}
	data, err := s.files.Peek(name)
	if err == nil {
		out.addResult(name, data, nil)
		left.files, left.bytes = left.files-1, left.bytes-size
	}
	return err == nil
}

// parallelFetches is how many files of one question are fetched at a time.
const parallelFetches = 24

// fetch answers a process that wants the bytes of files and the names in folders.
func (s *supply) fetch(paths []string) []byte {
	packs := make([]pack, len(paths))
	inParallel(len(paths), func(i int) {
		name := path.Clean("/" + paths[i])
		keep, err := s.fetchOne(&packs[i], name)
		if err != nil {
			packs[i], keep = nil, false
			packs[i].addResult(name, nil, err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if keep {
			s.installed = append(s.installed, packs[i]...)
		} else {
			s.fetched = append(s.fetched, packs[i]...)
		}
	})
	return slices.Concat(packs...)
}

// fetchOne reports whether the answer depends on nothing but the project's key.
func (s *supply) fetchOne(out *pack, name string) (keep bool, err error) {
	if name == stdinPath {
		data, err := s.input.all()
		out.addResult(name, data, nil)
		return false, err
	}
	if owner, ok := s.installedIn(name); ok {
		lasting, err := s.runtime.fetchInstalled(out, owner, name)
		return lasting && (owner.folder == s.home.folder || vfs.Within(name, npxFolder)), err
	}
	s.mu.Lock()
	s.workspaceMissed = true
	s.mu.Unlock()
	if info, err := s.files.Stat(name); err == nil && info.IsDir() {
		s.list(out, name, &allowance{0, 50, 1 << 20, 256 << 10})
		return false, nil
	}
	data, err := s.files.Peek(name)
	out.addResult(name, data, nil)
	return false, err
}

// installedIn finds the project whose node_modules a path lies in. A node_modules of the workspace's own is none.
func (s *supply) installedIn(name string) (project, bool) {
	folder, _, found := strings.Cut(name+"/", "/"+modulesFolder+"/")
	if vfs.Within(name, npxFolder) {
		return npxProject(folder), true
	}
	if !found {
		return project{}, false
	}
	folder = path.Clean("/" + folder)
	if _, err := s.files.ReadDir(folder); err != nil || hasFile(s.files, folder, modulesFolder) {
		return project{}, false
	}
	if folder == s.home.folder {
		return s.home, true
	}
	owner := findProject(s.files, folder)
	return owner, owner.folder == folder && owner.manifest != nil
}

// change is what a process made of one path.
type change struct {
	Path            string
	Removed, Folder bool
	Data            []byte
}

// apply makes a process's changes in the shell's files. What it wrote among the packages is forgotten.
func (s *supply) apply(changes []change) error {
	changes = slices.DeleteFunc(changes, func(c change) bool { _, ok := s.installedIn(c.Path); return ok })
	slices.SortFunc(changes, func(a, b change) int { return strings.Compare(a.Path, b.Path) })
	for _, c := range slices.Backward(changes) {
		if !hasFile(s.files, path.Dir(c.Path), path.Base(c.Path)) {
			continue
		}
		if info, _ := s.files.Stat(c.Path); c.Removed || info.IsDir() != c.Folder { // it was just seen
			if err := s.files.Remove(c.Path); err != nil {
				return fmt.Errorf("%s: %w", c.Path, err)
			}
		}
	}
	for _, c := range changes {
		var err error
		if c.Folder {
			err = s.files.MkdirAll(c.Path)
		} else if !c.Removed {
			err = s.files.WriteFile(c.Path, c.Data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Path, err)
		}
	}
	return nil
}

// input is standard input, read no further than it is wanted, and kept for a later attempt.
type input struct {
	mu     sync.Mutex
	reader io.Reader
	read   []byte
}

var errInputTooLarge = errors.New("standard input is larger than the limit of " + vfs.Size(overlay.MaxWritten))

// from gives some of the bytes after offset, or none at the end.
func (in *input) from(offset int) ([]byte, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if offset > overlay.MaxWritten {
		return nil, errInputTooLarge
	}
	if offset >= len(in.read) {
		chunk := make([]byte, 1<<18)
		n, err := io.ReadAtLeast(in.reader, chunk, 1)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		in.read = append(in.read, chunk[:n]...)
	}
	return in.read[min(max(offset, 0), len(in.read)):], nil
}

func (in *input) all() (data []byte, err error) {
	for {
		more, err := in.from(len(data))
		if len(more) == 0 {
			return data, err
		}
		data = append(data, more...)
	}
}

func inParallel(count int, do func(i int)) {
	var all sync.WaitGroup
	slots := make(chan struct{}, parallelFetches)
	for i := range count {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			do(i)
		})
	}
	all.Wait()
}
