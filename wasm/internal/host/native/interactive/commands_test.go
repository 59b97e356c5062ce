//go:build unix

package interactive_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestModelOutlastsTheEnvironmentAndCostOutlastsTheRun(t *testing.T) {
	u := newUser(t)
	term := u.open(80, 40)
	term.press("/model other" + enter)
	term.idle("is ready: other")
	term.press("Hello" + enter)
	u.heard()
	u.says("Hi.")
	term.idle("Hi.")
	term.press("/model THE")
	term.see("▸ /model vllm/other")
	term.press("\x03/context" + enter)
	term.idle("your messages")
	term.press(ctrlD)
	term.exitCode()

	_, errOut, code := u.run("chat", "/cost price vllm/other 1 2")
	assert.Equal(t, 0, code, errOut)
	out, _, _ := u.run("chat", "/cost")
	assert.Regexp(t, `(?s)This chat: no model call.*Today.*vllm/other\n +1 call.*at your price`, out)
}

func TestAPlanCannotRunBashUntilItIsAccepted(t *testing.T) {
	u := newUser(t)
	term := u.open(80, 40, "--yes")
	term.press("/plan" + enter)
	term.idle("Planning is on")
	term.see(" planning")
	term.press("Add a file" + enter)
	assert.Contains(t, u.heard(), "wants a plan first")
	u.calls("bash", map[string]string{"command": "touch a.txt"})
	assert.Contains(t, u.heard(), "bash cannot be used while planning")
	u.says("1. Write a.txt.")
	term.see("Go ahead with this plan?")
	term.see("2 DECLINE")
	assert.NoFileExists(t, filepath.Join(u.project, "a.txt"))
	term.press("y" + enter)
	assert.Contains(t, u.heard(), "has accepted the plan")
	u.calls("write", map[string]string{"path": "a.txt", "content": "a"})
	u.heard()
	u.says("Written.")
	term.idle("Written.")
	assert.FileExists(t, filepath.Join(u.project, "a.txt"))
}
