package guidance

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent"
	"buttercup/wasm/internal/agent/compact"
	"buttercup/wasm/internal/agent/resources"
	"buttercup/wasm/internal/model/llm"
)

// question is one thing to ask, and how to treat its reply.
type question struct {
	text      string
	choices   []string
	maxTokens int
	// plain leaves out the system prompt, and its cache with it.
	plain bool
	// showAs is how the reply is drawn while it arrives. If it has no type, the reply is not drawn.
	showAs llm.Delta
	// enough, if set, reports that the reply has gone on past what was wanted. It is then broken off.
	enough func(text string) bool
}

const cutOff = "the model's reply was cut off, or went round in circles"

var errEnough = errors.New("the rest of the reply is not wanted")

// phrased returns a section of prompts/questions.md, given pairs of a placeholder's name and its text.
func phrased(section string, pairs ...string) string {
	_, text, found := strings.Cut(resources.Prompt("questions"), "\n## "+section+"\n")
	if !found {
		panic("guidance: no question " + section)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	pairs = slices.Clone(pairs)
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{" + pairs[i] + "}"
	}
	return strings.NewReplacer(pairs...).Replace(strings.TrimSpace(text))
}

// ask adds a question and its answer to the thread. After an error it asks nothing.
func (j *job) ask(q question) (answer string, stop llm.Stop) {
	if j.err != nil {
		return "", llm.StopAborted
	}
	exchange := j.pose(q.text)
	reply, err := j.complete(exchange, q)
	if llm.FaultOf(err) == llm.TooLong && len(j.exchanges) > 0 {
		j.startAfresh()
		exchange = j.pose(exchange.Question)
		reply, err = j.complete(exchange, q)
	}
	if err != nil {
		j.err, j.ending = err, llm.StopAborted
		return reply.Text(), llm.StopAborted
	}
	if exchange.Answer = strings.TrimSpace(reply.Text()); exchange.Answer == "" && len(q.choices) > 0 {
		exchange.Answer = strings.TrimSpace(reply.Reasoning()) // a model that always reasons is forced from its first token
	}
	exchange.Usage, j.origin, j.took = reply.Usage, reply.Origin, j.took+reply.Took
	j.exchanges, j.unlogged = append(j.exchanges, exchange), append(j.unlogged, exchange)
	return exchange.Answer, cmp.Or(reply.Stop, llm.StopEnd)
}

func (j *job) complete(exchange llm.Exchange, q question) (llm.Message, error) {
	step := j.step
	step.Request.Messages, step.Request.Temperature = j.messages(exchange, j.request.pictures, j.opened), &j.temperature
	if q.plain {
		step.Request.System = nil
	}
	if step.Request.Effort != llm.EffortHigh { // a forced or a short reply leaves no room to reason
		step.Request.Effort, step.Request.MaxTokens = llm.EffortOff, q.maxTokens
		if j.uses(Constraint) {
			step.Request.Choices = q.choices
		}
	}
	ctx, cancel := context.WithCancelCause(j.ctx)
	defer cancel(nil)
	var text strings.Builder
	goesOn := q.showAs.Type != llm.TextDelta // with what the step has streamed, which Asking would take back
	reply, err := agent.Complete(ctx, step, j.n, func(e agent.Event) {
		piece, streamed := e.(agent.Streamed)
		if _, again := e.(agent.Asking); again {
			if text.Reset(); goesOn {
				goesOn = false
				return
			}
		}
		if !streamed || piece.Type != llm.TextDelta {
			j.observe(e)
			return
		}
		if text.WriteString(piece.Text); q.enough != nil && q.enough(text.String()) {
			cancel(errEnough)
		} else if q.showAs.Type != "" {
			q.showAs.Text = piece.Text
			j.observe(agent.Streamed(q.showAs))
		}
	})
	if errors.Is(err, errEnough) {
		reply.Stop, err = llm.StopEnd, nil
		if reply.Usage.Input == 0 { // the count comes last
			reply.Usage = llm.Usage{Input: compact.Overhead(step.Request) + compact.Estimate(step.Request.Messages...), Output: compact.Estimate(reply)}
		}
	}
	return reply, err
}

// choose returns one of the choices, or "" if the model names none even when shown them.
func (j *job) choose(text string, choices ...string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	for range 2 {
		answer, _ := j.ask(question{text: text, choices: choices, enough: func(text string) bool { return len(text) > 400 }})
		if choice := chosen(answer, choices); choice != "" {
			return choice
		}
		text = phrased("one of", "choices", strings.Join(choices, "\n"))
	}
	return ""
}

// chosen finds the choice that an answer names first; of two that start there, the longer.
func chosen(answer string, choices []string) (choice string) {
	answer = strings.ToLower(strings.NewReplacer(`\"`, `"`, `\\`, `\`, "*", "").Replace(answer)) // Ollama's is a JSON string
	first := len(answer)
	for _, c := range choices {
		at := indexOfWord(answer, strings.ToLower(strings.ReplaceAll(c, "*", "")))
		if at >= 0 && (at < first || at == first && len(c) > len(choice)) {
			choice, first = c, at
		}
	}
	return choice
}

// confirms asks for a yes or a no.
func (j *job) confirms(text string) bool { return j.chooseApart(text, "Yes", "No") == "Yes" }

// chooseApart is choose, with neither question nor answer kept in the thread.
func (j *job) chooseApart(text string, choices ...string) string {
	defer j.goBack(j.mark())
	return j.choose(text, choices...)
}

// chooseAfresh is chooseApart, with nothing before the question.
func (j *job) chooseAfresh(text string, choices ...string) string {
	defer j.goBack(j.mark())
	j.thread = thread{}
	return j.choose(text, choices...)
}

// askApart asks for a short reply, and keeps neither in the thread.
func (j *job) askApart(q question) string {
	defer j.goBack(j.mark())
	answer, _ := j.ask(q)
	return answer
}

func (j *job) goBack(to thread) { j.thread = to.mark() }

// amend changes the last exchange, also in the log if it is not there yet. Questions that were asked apart may follow it there.
func (j *job) amend(change func(*llm.Exchange)) {
	last := &j.exchanges[len(j.exchanges)-1]
	change(last)
	for i, e := range slices.Backward(j.unlogged) {
		if e.After == last.After && e.Question == last.Question {
			j.unlogged[i] = *last
			return
		}
	}
}

// askForCode returns the first code block of a reply that is for a file. like is the text that it replaces, or "".
func (j *job) askForCode(text, tool, name, like string) (code string, ok bool) {
	q, nested := question{text: text, showAs: llm.Delta{Type: llm.CallDelta, Name: tool}}, strings.Contains(like, fence)
	if !nested {
		q.enough = func(reply string) bool { return goesOnAfterBlock(pastQuotation(j.pastOtherFile(reply, name), like)) }
	}
	for range 2 {
		answer, stop := j.ask(q)
		if stop != llm.StopEnd {
			j.obstacle = cutOff
			return "", false
		}
		code, rest, closed := firstBlock(answer, nested)
		if next, after, isClosed := firstBlock(pastQuotation(j.pastOtherFile(answer, name), like), false); isClosed && !nested {
			code, rest = next, after
		}
		if next, after, isClosed := firstBlock(rest, true); nested && isClosed && code+fence == like { // it shows the document before and after
			code, rest = next, after
		}
		j.explanation, _, _ = strings.Cut(answer, fence)
		if closed {
			j.amend(func(e *llm.Exchange) { e.Answer = strings.TrimSpace(strings.TrimSuffix(answer, rest)) })
			return code, true
		}
		if text, ends := strings.CutSuffix(answer, "\n"+fence); ends && !strings.Contains(text, fence) {
			return text + "\n", true // only the first fence is missing
		}
		if isBare(answer, strings.TrimSuffix(like, fence)) {
			return answer + "\n", true
		}
		q.text = phrased("in a block")
	}
	j.obstacle = "the model sent no code block"
	return "", false
}
