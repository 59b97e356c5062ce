package llm

// Price is in US dollars for a million tokens of each kind that a Usage counts.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	Cached     float64 `json:"cached"`
	CacheWrite float64 `json:"cacheWrite"`
	// Below, if not 0, is the size of input from which a call costs more.
	Below int `json:"below,omitempty"`
}

// Of is what some tokens cost.
func (p Price) Of(u Usage) float64 {
	fresh := max(u.Input-u.Cached-u.CacheWrite, 0)
	return (p.Input*float64(fresh) + p.Cached*float64(u.Cached) + p.CacheWrite*float64(u.CacheWrite) + p.Output*float64(u.Output)) / 1e6
}
