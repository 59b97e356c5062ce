package guidance

import "buttercup/wasm/internal/text/pattern"

// What a request means is asked of the model, which knows the user's language. Code looks only for names from the
// project, from JavaScript and from HTML.

// reading is the model's choice for a question about the request alone. Each is asked once.
func (j *job) reading(question string, choices ...string) string {
	if choice, asked := j.readings[question]; asked {
		return choice
	}
	j.alone(func() { j.readings[question] = j.choose(question, choices...) })
	return j.readings[question]
}

// askAlone is its short reply to such a question.
func (j *job) askAlone(text string) (answer string) {
	j.alone(func() { answer, _ = j.ask(question{text: text, maxTokens: 10}) })
	return answer
}

// alone has questions asked with nothing before them, and leaves the thread as it is, also in the log.
func (j *job) alone(ask func()) {
	was, temperature, logged := j.mark(), j.temperature, len(j.unlogged)
	j.thread, j.temperature = thread{}, 0
	ask()
	j.thread, j.temperature = was, temperature
	for i := logged; i < len(j.unlogged); i++ {
		j.unlogged[i].Apart = true
	}
}

// means reports whether the model says yes to a section of the questions, given pairs as for phrased.
func (j *job) means(section string, pairs ...string) bool {
	return j.reading(phrased(section, append(pairs, "request", j.request.text)...), "Yes", "No") == "Yes"
}

func (j *job) isBugReport() bool {
	return j.reading(phrased("report", "request", j.request.text), "Bug report", "Question", "Thanks") == "Bug report"
}

// testCommand matches the name of the command and the folder, which many languages have borrowed.
var testCommand = pattern.Lazy(`(?i)(?:\b|_|py|vi|unit|doc)tests?(?:\b|_)`)

func (j *job) asksForTests() bool {
	return testCommand().MatchString(j.request.text) || j.means("about tests")
}

// wantsTestChanged reports whether the user holds a failing test to be wrong. Either question alone misses many ways to say so.
func (j *job) wantsTestChanged() bool {
	return j.means("test outdated") || j.reading(phrased("who is right", "request", j.request.text), "The test", "The code") == "The code"
}

// operation is "Added", "Changed" or "Removed".
func (j *job) operation() string {
	return j.reading(phrased("operation", "request", j.restated()), "Added", "Changed", "Removed")
}
