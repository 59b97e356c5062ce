package flow

import (
	"encoding/xml"
	"time"
)

// Result is what came of one flow file: a report, or the error that kept it from being graded.
type Result struct {
	Path   string
	Report Report
	Err    error
	Took   time.Duration
}

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Seconds  float64 `xml:"time,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	File string `xml:"file,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr"`
	Line    int        `xml:"line,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes results as CI systems read them: a suite for each flow, and a case for each check.
func JUnit(results []Result) ([]byte, error) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	var took time.Duration
	for _, result := range results {
		s := result.suite()
		all.Suites, took = append(all.Suites, s), took+result.Took
		all.junitCounts = junitCounts{all.Tests + s.Tests, all.Failures + s.Failures, all.Errors + s.Errors, all.Skipped + s.Skipped, seconds(took)}
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func (r Result) suite() junitSuite {
	if r.Err != nil {
		broken := junitCase{Name: "the flow runs", Class: r.Path, File: r.Path, Error: &junitNote{r.Err.Error(), r.Err.Error()}}
		return junitSuite{r.Path, r.Path, junitCounts{Tests: 1, Errors: 1, Seconds: seconds(r.Took)}, []junitCase{broken}}
	}
	s := junitSuite{Name: r.Report.Name, File: r.Path}
	s.junitCounts = junitCounts{Tests: len(r.Report.Checks), Failures: r.Report.Count(Failed), Skipped: r.Report.Count(Skipped), Seconds: seconds(r.Took)}
	for _, check := range r.Report.Checks {
		c := junitCase{Name: check.Expected, Class: s.Name, File: r.Path, Line: check.Line}
		switch check.Verdict {
		case Failed:
			c.Failure = &junitNote{check.Found, check.String()}
		case Skipped:
			c.Skipped = &junitNote{Message: check.Found}
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}
