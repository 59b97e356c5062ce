package sandbox

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"buttercup/wasm/internal/platform/fetch"
	"buttercup/wasm/internal/text/pattern"
)

// maxQuestions bounds how many hosts one run or preview may ask the user about.
const maxQuestions = 5

// plainOrigin is what may stand in a policy: no wildcard, and nothing that could end a directive.
var plainOrigin = pattern.Lazy(`^https?://[a-z0-9._-]+(:\d+)?$`)

// framePolicy is the network setting as it stood when a frame was made. A frame's
// policy cannot be loosened afterwards, so a newly allowed host needs a new frame.
type framePolicy struct {
	origins []string
	open    bool
}

func newFramePolicy(policy fetch.Policy) framePolicy {
	origins, all := policy.Permitted()
	unfit := func(origin string) bool { return !plainOrigin().MatchString(origin) }
	return framePolicy{origins: slices.DeleteFunc(slices.Clone(origins), unfit), open: all}
}

// csp is the frame's Content-Security-Policy.
func (f framePolicy) csp() string {
	const always = "form-action 'none'; frame-src 'none'"
	if f.open {
		return always
	}
	sources := []string{"'unsafe-inline'", "'unsafe-eval'", "blob:", "data:"}
	for _, origin := range f.origins {
		sources = append(sources, origin, "ws"+strings.TrimPrefix(origin, "http"))
	}
	return "default-src " + strings.Join(sources, " ") + "; " + always
}

// within reports whether f lets through nothing that other would stop.
func (f framePolicy) within(other framePolicy) bool {
	return other.open || (!f.open && !slices.ContainsFunc(f.origins, func(origin string) bool { return !other.admits(origin) }))
}

func (f framePolicy) admits(origin string) bool { return f.open || slices.Contains(f.origins, origin) }

// originOf gives the HTTP origin of an http, https, ws or wss address, or "".
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	origin := strings.Replace(u.Scheme, "ws", "http", 1) + "://" + strings.ToLower(u.Host)
	if !plainOrigin().MatchString(origin) || strings.HasSuffix(u.Hostname(), ".invalid") {
		return ""
	}
	return origin
}

// consent asks the user about the hosts that a frame was kept from, each once.
type consent struct {
	policy  fetch.Policy
	answers map[string]error
}

func newConsent(policy fetch.Policy) *consent {
	return &consent{policy: policy, answers: map[string]error{}}
}

// widen reports whether any of the origins has just been allowed, and says why each other one stays blocked.
func (c *consent) widen(ctx context.Context, origins []string) (widened bool, refusals []Line) {
	for _, origin := range origins {
		err, asked := c.answers[origin]
		switch {
		case !asked && len(c.answers) < maxQuestions:
			err = c.policy.Permit(ctx, origin+"/")
			c.answers[origin] = err
			if err == nil {
				widened = true
				continue
			}
		case err == nil:
			err = fmt.Errorf("the network setting does not allow it")
		}
		refusals = append(refusals, Line{Kind: Blocked, Text: fmt.Sprintf("a request to %s: %v", origin, err)})
	}
	return widened, refusals
}
