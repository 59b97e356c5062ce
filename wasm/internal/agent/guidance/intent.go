package guidance

import "buttercup/wasm/internal/text/pattern"

// What a request means is asked of the model, which knows the user's language. Code looks only for names from the
// project, from JavaScript and from HTML.

// reading is the model's choice for a question about the request alone. Each is asked once.
func (j *job) reading(question string, choices ...string) string {
	if choice, asked := j.readings[question]; asked {
		return choice
	}
	defer func(was float64) { j.temperature = was }(j.temperature)
	j.temperature = 0
	logged := len(j.unlogged)
	j.readings[question] = j.chooseAfresh(question, choices...)
	for i := logged; i < len(j.unlogged); i++ {
		j.unlogged[i].Apart = true
	}
	return j.readings[question]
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
