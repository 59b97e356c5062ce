package workspace_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/store/storetest"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/storage/workspace"
)

// snapshot and model are undo at its simplest: whole copies on two stacks.
type snapshot struct {
	label    string
	files    map[string]string
	messages []string
}

type model struct {
	now        snapshot
	undo, redo []snapshot
	checkpoint string
}

func (m *model) change(edit func(*snapshot)) {
	next := snapshot{files: maps.Clone(m.now.files), messages: slices.Clone(m.now.messages)}
	if edit(&next); maps.Equal(next.files, m.now.files) && slices.Equal(next.messages, m.now.messages) {
		return
	}
	if m.now.label = m.checkpoint; m.checkpoint != "" {
		m.undo = append(m.undo, m.now)[max(len(m.undo)+1-workspace.Depth, 0):]
	}
	m.now, m.redo, m.checkpoint = next, nil, ""
}

func (m *model) travel(from, to *[]snapshot) {
	last := (*from)[len(*from)-1]
	m.now.label = last.label
	*from, *to = (*from)[:len(*from)-1], append(*to, m.now)
	m.now, m.checkpoint = last, ""
}

func top(stack []snapshot) string {
	if len(stack) == 0 {
		return ""
	}
	return stack[len(stack)-1].label
}

// trial does random things to a real workspace and to the model.
type trial struct {
	*testing.T
	random *rand.Rand
	page   *storetest.Page
	opened
	model model
}

func (t *trial) path() string { return fmt.Sprintf("d%d/f%d", t.random.IntN(2), t.random.IntN(40)) }

func (t *trial) write(n int) {
	files := map[string]string{}
	var changes []vfs.Change
	for range n {
		path, text := t.path(), fmt.Sprint(t.random.IntN(4))
		files[path], changes = text, append(changes, put(path, text))
	}
	require.NoError(t, t.ws.Apply(t.Context(), changes...))
	t.model.change(func(s *snapshot) { maps.Copy(s.files, files) })
}

func (t *trial) checkpoint() {
	t.model.checkpoint = fmt.Sprint("step ", t.random.Int())
	t.ws.Begin(workspace.Checkpoint{Label: t.model.checkpoint})
}

func (t *trial) remove(path string) {
	gone := func(name, _ string) bool { return name == path || strings.HasPrefix(name, path+"/") }
	left := maps.Clone(t.model.now.files)
	maps.DeleteFunc(left, gone)
	err := t.ws.Apply(t.Context(), vfs.Change{Path: path, Remove: true})
	require.Equal(t, len(left) == len(t.model.now.files), err != nil)
	t.model.change(func(s *snapshot) { s.files = left })
}

func (t *trial) append(n int) {
	var texts []string
	var messages []llm.Message
	for range n {
		texts = append(texts, fmt.Sprint(t.random.Int()))
		messages = append(messages, llm.Say(llm.User, texts[len(texts)-1]))
	}
	require.NoError(t, t.ws.Append(t.Context(), messages...))
	t.model.change(func(s *snapshot) { s.messages = append(s.messages, texts...) })
}

func (t *trial) travel(back bool) {
	m := &t.model
	move, from, to := t.ws.Redo, &m.redo, &m.undo
	if back {
		move, from, to = t.ws.Undo, &m.undo, &m.redo
	}
	last, forward := t.ws.Next()
	step, err := move(t.Context(), map[bool]int{true: last.ID, false: forward.ID}[back])
	require.Equal(t, top(*from), step.Label)
	if m.checkpoint = ""; len(*from) == 0 {
		require.Error(t, err)
		return
	}
	require.NoError(t, err)
	m.travel(from, to)
}

func (t *trial) act() {
	switch n := t.random.IntN(100); {
	case n < 20:
		t.checkpoint()
		t.write(1)
	case n < 28:
		t.write(1)
	case n < 36:
		t.checkpoint()
		t.write(50) // an import
	case n < 42:
		t.checkpoint()
		t.remove([]string{t.path(), "d0"}[t.random.IntN(2)])
	case n < 46:
		t.checkpoint()
	case n < 60:
		t.append(1 + t.random.IntN(2)*t.random.IntN(40))
	case n < 62:
		require.NoError(t, t.ws.Clear(t.Context(), nil))
		t.model.change(func(s *snapshot) { s.messages = nil })
	case n < 76:
		t.travel(true)
	case n < 86:
		t.travel(false)
	case n < 88:
		require.NoError(t, t.store.Collect(t.Context()))
	case n < 92:
		t.page.Fault = func(string, string) error { return errors.New("out of order") }
		require.Error(t, t.ws.Apply(t.Context(), put("never", "saved")))
		t.page.Fault = nil
	default:
		t.opened, t.model.checkpoint = open(t.T, t.page), ""
	}
}

func TestAnySequenceMatchesTheModel(t *testing.T) {
	deepest := 0
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			page := storetest.NewPage()
			trial := &trial{T: t, random: rand.New(rand.NewPCG(seed, 0)), page: page, opened: open(t, page)}
			m := &trial.model
			m.now.files = map[string]string{}
			for range 300 {
				trial.act()
				require.Equal(t, m.now.files, files(t, trial.ws))
				require.True(t, slices.Equal(m.now.messages, texts(t, trial.ws)))
				require.Equal(t, [2]string{top(m.undo), top(m.redo)}, labels(trial.ws))
				require.Len(t, trial.ws.Steps(), len(m.undo))
				deepest = max(deepest, len(m.undo))
			}
			for len(m.undo) > 0 {
				trial.travel(true)
				require.Equal(t, m.now.files, files(t, trial.ws))
			}
		})
	}
	require.Equal(t, workspace.Depth, deepest, "the sequences must reach the limit of undo")
}
