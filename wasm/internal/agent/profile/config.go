package profile

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/model/llm"
	"buttercup/wasm/internal/text/problem"
)

// Config is config.yaml. It holds wishes, not settings: the app decides which of them need the user's consent.
type Config struct {
	Agent, Description string
	Model, Fallback    Choice
	// Effort is "" where the file leaves it to the user.
	Effort        llm.Effort
	MaxIterations int
	Duty          Duty
	inline        []skill.Skill
}

// Choice names a model. An empty field stands for the user's own choice.
type Choice struct{ Provider, Model string }

// Duty is standing work. It has none if Interval is 0.
type Duty struct {
	Interval    float64 // seconds
	Description string
}

// LoadConfig reads config.yaml alone.
func LoadConfig(files fs.FS) (Config, []error) {
	r := &reader{files: files}
	c := r.config()
	return c, r.problems
}

func (r *reader) config() Config {
	text, _ := r.own("config.yaml")
	c := r.parseConfig(Path(r.files, "config.yaml"), text)
	c.Agent = cmp.Or(c.Agent, DefaultAgent)
	return c
}

// parseConfig keeps every key that is right. Keys that it does not know belong to other programs.
func (r *reader) parseConfig(file, text string) (c Config) {
	fields, err := problem.YAML(file, text, 1)
	r.note(err)
	texts := map[string]*string{
		"agent": &c.Agent, "description": &c.Description, "provider": &c.Model.Provider, "model": &c.Model.Model,
		"fallback_provider": &c.Fallback.Provider, "fallback_model": &c.Fallback.Model,
	}
	thinking := true
	for _, f := range fields {
		switch f.Key {
		case "thinking":
			r.note(f.Decode(&thinking, "true or false"))
		case "thinking_effort":
			c.Effort = r.effort(f)
		case "max_iterations":
			if f.Decode(&c.MaxIterations, "") != nil || c.MaxIterations < 1 {
				c.MaxIterations = 0
				r.note(f.Wrong("a whole number from 1"))
			}
		case "duty":
			c.Duty = r.duty(f)
		case "skills":
			c.inline = r.inlineSkills(f)
		default:
			if text := texts[f.Key]; text != nil {
				r.note(f.Decode(text, "text"))
			}
		}
	}
	if !thinking {
		c.Effort = llm.EffortOff
	}
	c.Model.Provider, c.Fallback.Provider = strings.ToLower(c.Model.Provider), strings.ToLower(c.Fallback.Provider)
	return c
}

func (r *reader) effort(f problem.Field) llm.Effort {
	effort := llm.Effort(strings.ToLower(f.Value.Value))
	if slices.Contains([]llm.Effort{llm.EffortOff, llm.EffortLow, llm.EffortMedium, llm.EffortHigh}, effort) {
		return effort
	}
	r.note(f.Wrong("low, medium, high or off"))
	return ""
}

func (r *reader) duty(f problem.Field) (d Duty) {
	fields, err := problem.Fields(f.Path, f.Value)
	for _, field := range fields {
		switch field.Key {
		case "interval":
			err = cmp.Or(err, field.Decode(&d.Interval, "a number of seconds"))
		case "description":
			err = cmp.Or(err, field.Decode(&d.Description, "text"))
		}
	}
	if err == nil && !(d.Interval >= 1 && d.Interval < 1e9) {
		err = f.Wrong("an interval, in seconds from 1, and a description")
	}
	if err != nil {
		r.note(err)
		return Duty{}
	}
	return d
}

func (r *reader) inlineSkills(f problem.Field) (skills []skill.Skill) {
	const takes = "a list of entries, each with a name and a body"
	if f.Value.Kind != yaml.SequenceNode {
		r.note(f.Wrong(takes))
		return nil
	}
	for _, entry := range f.Value.Content {
		f.Line = entry.Line
		fields, _ := problem.Fields(f.Path, entry) // what is no mapping has no name
		s, err := skill.FromFields(fields)
		if err != nil || s.Name == "" || s.Body == "" {
			r.note(cmp.Or(err, f.Wrong(takes)))
			continue
		}
		s.Inline = true
		skills = append(skills, s)
	}
	return skills
}

// SetKey returns a config.yaml with one key set to a value written as YAML. Every other line stays as it is.
func SetKey(file, text, key, value string) (string, error) {
	fields, err := problem.YAML(file, text, 1)
	if err != nil {
		return "", err
	}
	lines := slices.Collect(strings.Lines(text))
	if n := len(lines); n > 0 && !strings.HasSuffix(text, "\n") {
		lines[n-1] += "\n"
	}
	from := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), key+":") })
	to := from + 1
	for from >= 0 && to < len(lines) && strings.HasPrefix(lines[to], " ") {
		to++
	}
	if from < 0 {
		from, to = len(lines), len(lines)
	}
	text = strings.Join(slices.Replace(lines, from, to, key+": "+value+"\n"), "")
	if after, err := problem.YAML(file, text, 1); err != nil || len(after) < len(fields) ||
		!slices.ContainsFunc(after, func(f problem.Field) bool { return f.Key == key && f.Line == from+1 }) {
		return "", problem.At(file, from+1, "%s cannot be set in a file laid out like this; set it by hand", key)
	}
	return text, nil
}
