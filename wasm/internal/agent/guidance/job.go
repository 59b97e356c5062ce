package guidance

import (
	"context"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/repomap"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/tools/tool"
)

// job is the work on one request. Its first error sticks: from then on nothing is asked and nothing is called, so the steps need not check.
type job struct {
	Env
	thread
	progress
	request request
	opened  int // the index of this request's first exchange
	err     error

	// These are the running step's.
	ctx     context.Context
	step    agent.Step
	n       int
	observe func(agent.Event)
	yield   func(llm.Message) bool

	// These go into the next reply.
	unlogged  []llm.Exchange
	narration string
	origin    llm.Origin
	took      int64
	ending    llm.Stop

	temperature   float64
	beforeKind    thread
	start         vfs.Tree          // the files before any change
	base          vfs.Tree          // the files before the first attempt
	project       repomap.Map       // of start
	listed        []string          // the files that the model has been told of, the likeliest first
	focus         string            // the likeliest file
	named         []string          // the files that the request names
	fresh         []string          // the files that it names and that are not there
	left          map[string]string // the version in which each touched file was left
	sent          map[string]string // the whole files that the model has sent, before any mending
	readings      map[string]string // its answers to the questions about the request
	moved         map[string]string // the new path of a file that code has moved
	shared        []string          // the files that hold a change of the user's too
	proposals     []string          // the files that the model has named to be changed
	tookOut       bool              // code has taken out what the model only pointed at
	byCode        bool              // code has made all changes, and not the model
	computed      string            // the answer, if a program has worked it out
	answered      string            // the reply, if an edit has turned out to be a question
	failedAtFirst int               // how many tests failed before the first round
	tested        bool              // the host has run the tests
	untested      string            // why it cannot, for the report
	ifDenied      func()            // set while the work can go on without the running call
}

// progress is what one round of work has seen and done.
type progress struct {
	inView      []string // the files that the model has been shown for this request
	quotedFrom  string   // the one from which the model has quoted the line to change
	findings    []string // what failed before any change, as the model was told it
	explanation string   // the words before the last code block
	copied      []string // the files that the model was asked to change, and did not
	explained   []string // those that it has written in a thread of their own
	corrected   []string // the parts that it has been asked to correct
	failing     []string // the tests that failed at the start
	tried       []string // the code that the first of those runs
	called      []string // the definitions that it runs, or that the request's examples do
	assertion   string   // the line at which it fails
	complaint   string   // how it fails
	touched     []string // the files that have been written, moved or deleted
	pressed     bool     // it has made a change only when it was told which function to call
	obstacle    string   // why the last write came to nothing, if that is known
}

func newJob(env Env, r request, step agent.Step) *job {
	return &job{Env: env, request: r, thread: threadOf(step.Request.Messages), left: map[string]string{}, sent: map[string]string{}, readings: map[string]string{}}
}

// The kinds of request, as prompts/guided.md explains them.
const (
	editKind   = "Kind: edit"
	answerKind = "Kind: answer"
	renameKind = "Kind: rename"
	deleteKind = "Kind: delete"
	toolKind   = "Kind: tool"
)

// work does the request, and returns what to tell the user. A kind that turns out wrong leads on to edit.
func (j *job) work() string {
	j.look()
	j.beforeKind = j.mark()
	if j.Planning != nil && j.Planning() {
		plan, _ := j.answer("plan")
		return plan
	}
	switch kind := j.choose(phrased("kind", "request", j.request.text), j.kinds()...); {
	case kind == toolKind && j.wantsTestsMended():
	case kind == toolKind:
		j.err = agent.ErrUnguided
		return ""
	case kind == editKind && j.isMove():
		if report, done := j.applied(j.moveOfDefinition()); done {
			return report
		}
	case kind == editKind:
		for _, mending := range []func() ([]call, string){j.relinking, j.matchingPage, j.mendingPitfall} {
			if report, done := j.applied(mending()); done {
				return report
			}
		}
	case kind == renameKind:
		if report, done := j.split(); done {
			return report
		}
		if report, done := j.rename(); done {
			return report
		}
	case kind == deleteKind:
		if report, done := j.delete(); done {
			return report
		}
	case !j.canWrite() || kind == answerKind && (len(j.fresh) == 0 || !j.means("to be written", "path", j.fresh[0])):
		if answer, done := j.answer("answer"); done {
			return answer
		}
	}
	return j.edit()
}

// kinds lists the kinds that the tools and the files allow.
func (j *job) kinds() []string {
	kinds := []string{answerKind, toolKind}
	if j.canWrite() {
		kinds = append(kinds, editKind)
	}
	if j.canWrite() && j.uses(Rename) && len(j.project.Files) > 0 {
		kinds = append(kinds, renameKind)
	}
	if j.canWrite() && j.has("delete") && (len(j.named) > 0 || len(j.removable()) > 0) {
		kinds = append(kinds, deleteKind)
	}
	return kinds
}

// answer replies in words, to a section of the questions. It is not done if the user wanted a change, and the reply shows code or only repeats the request.
func (j *job) answer(section string) (text string, done bool) {
	j.lookFurther()
	caveat := j.compute()
	j.tellUsages()
	before := j.mark()
	q := question{text: phrased(section, "request", j.request.text), showAs: llm.Delta{Type: llm.TextDelta}}
	text, stop := j.ask(q)
	if strings.HasPrefix(text, "Kind:") { // the smallest models go on in the form of the examples
		j.goBack(j.beforeKind)
		q.text, q.plain = j.request.text, true
		before = j.mark()
		text, stop = j.ask(q)
	}
	if stop == llm.StopRepeated || text == "" {
		j.goBack(before)
		j.temperature = resampling
		text, stop = j.ask(q)
	}
	switch {
	case j.err != nil:
		return text, true
	case stop == llm.StopRepeated:
		j.err = agent.ErrRepeated
	case text == "" && stop == llm.StopLength:
		j.err = agent.ErrOverthought
	case text == "":
		j.err = agent.ErrEmpty
	case stop != llm.StopEnd:
		j.ending = stop
	case j.canWrite() && !agent.IsQuestion(j.request.text) && (repeats(text, j.request.text) || j.agreesToReport(text) || strings.Contains(text, fence) && j.confirms(phrased("meant change"))):
		j.goBack(before)
		return "", false
	}
	return strings.TrimSpace(text + "\n\n" + caveat), true
}

// repeats reports whether a reply is a request of some length, with hardly a word more.
func repeats(reply, request string) bool {
	const fewWords = 3
	return len(repomap.Names(request)) > fewWords && strings.Contains(reply, request) && len(repomap.OwnWords(reply, request)) <= fewWords
}

// agreesToReport reports whether the user has told of a fault, and a reply says the same in mostly the same words.
func (j *job) agreesToReport(reply string) bool {
	const fewestWords = 8
	all := len(repomap.AddedWords("", reply))
	if all < fewestWords || 2*len(repomap.OwnWords(reply, j.request.text)) >= all {
		return false
	}
	return j.isBugReport()
}

const longestRestated = 300

// restated is the request for a later question. A follow-up comes with the request that its "it" may mean.
func (j *job) restated() string {
	if !j.hasShortPrevious() {
		return phrased("request", "request", j.request.text)
	}
	return phrased("follow-up", "previous", j.request.previous, "request", j.request.text)
}

func (j *job) hasShortPrevious() bool {
	return j.request.previous != "" && len(j.request.previous) <= longestRestated
}

func (j *job) uses(t Technique) bool { return !slices.Contains(j.Without, t) }

func (j *job) has(name string) bool {
	return slices.ContainsFunc(j.step.Tools.Tools, func(t tool.Tool) bool { return t.Name == name })
}

func (j *job) canWrite() bool { return j.has("write") && j.has("edit") }
