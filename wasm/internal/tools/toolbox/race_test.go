package toolbox

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"buttercup/wasm/internal/exec/toolchain"
	"buttercup/wasm/internal/exec/toolchain/handler"
	"buttercup/wasm/internal/storage/vfs"
)

func TestRacingWritesAreEachAppliedOrRefusedWithAMessage(t *testing.T) {
	d := newFixture(t, fileSet{"a": "top\n"})
	shell := Shell{Workspace: d.Workspace, Toolchain: func() toolchain.Client { return toolchain.Client{Transport: handler.Local{}} }}
	d.tools = append(d.tools, shell.Tool())
	call := func(name string, args given) error {
		result, err := d.try(t.Context(), name, args)
		if result.Failed {
			return errors.New(result.Text)
		}
		return err
	}
	writers := []func(line string) error{
		func(line string) error { return call("edit", swap("a", "top\n", "top\n"+line+"\n")) },
		func(line string) error {
			return call("write", given{"path": "a", "content": line + "\n", "append": true})
		},
		func(line string) error { return call("shell", given{"command": "echo " + line + " >> a"}) },
		func(line string) error { // as the editor saves
			opened := d.FS.Tree()
			data, err := fs.ReadFile(opened, "a")
			return errors.Join(err, d.FS.Apply(t.Context(), vfs.Change{Path: "a", Data: []byte(string(data) + line + "\n")}.BasedOn(opened)))
		},
	}
	random, outcomes := rand.New(rand.NewPCG(1, 2)), make([]error, 200)
	want := []string{"top"}
	for round := 0; round < len(outcomes); round += 4 {
		var group sync.WaitGroup
		for i := round; i < round+4; i++ {
			write := writers[random.IntN(len(writers))]
			group.Go(func() { outcomes[i] = write(fmt.Sprint("line", i)) })
		}
		group.Wait()
	}
	for i, err := range outcomes {
		if err == nil {
			want = append(want, fmt.Sprint("line", i))
		} else {
			assert.ErrorContains(t, err, "a was changed meanwhile")
		}
	}
	assert.ElementsMatch(t, want, strings.Fields(d.files()["a"]))
	assert.Greater(t, len(want), len(outcomes)/4, "one of each round is applied")
}
