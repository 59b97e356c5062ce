package search

import "math/bits"

// caseBit is all that tells an ASCII capital from its small letter. The prefilter sets
// it in every byte; that also confuses a few other pairs, which regexp sorts out.
const caseBit = 0x20

func setCaseBits(text string) string {
	folded := []byte(text)
	for i := range folded {
		folded[i] |= caseBit
	}
	return string(folded)
}

// prefilter finds any of some literals without reading every byte. If the shortest has
// n bytes, each occurrence covers one of the pairs of bytes taken at steps of n-1,
// so only those are looked up.
type prefilter struct {
	literals []string
	step     int
	// offsets has, for each pair of bytes, a bit for each offset at which a literal holds it.
	offsets [1 << 16]uint16
}

// newPrefilter returns nil if a literal is too short to look for.
func newPrefilter(literals []string) *prefilter {
	step := min(shortest(literals)-1, 16)
	if step < 1 {
		return nil
	}
	s := &prefilter{literals: literals, step: step}
	for _, literal := range literals {
		for i := range step {
			s.offsets[pairAt(literal, i)] |= 1 << i
		}
	}
	return s
}

func pairAt(text string, i int) uint16 {
	return uint16(text[i]) | uint16(text[i+1])<<8 | caseBit<<8 | caseBit
}

// index returns the offset of the first literal in text, or -1.
func (s *prefilter) index(text string) int {
	for i := s.skip(text, s.step-1); i+1 < len(text); i = s.skip(text, i+s.step) {
		for offsets := s.offsets[pairAt(text, i)]; offsets != 0; {
			offset := bits.Len16(offsets) - 1
			if s.starts(text[i-offset:]) {
				return i - offset
			}
			offsets &^= 1 << offset
		}
	}
	return -1
}

// skip passes over pairs that no literal holds. In wasm, Go's jumps cost more than the
// lookups do, so it takes four pairs a turn from a window that needs no bounds check.
func (s *prefilter) skip(text string, i int) int {
	const mask = 63 // three steps fit
	step, offsets := s.step, &s.offsets
	a, b, c := step&mask, 2*step&mask, 3*step&mask
	for ; i+mask+2 <= len(text); i += 4 * step {
		w := text[i : i+mask+2]
		if offsets[pairAt(w, 0)]|offsets[pairAt(w, a)]|offsets[pairAt(w, b)]|offsets[pairAt(w, c)] != 0 {
			break
		}
	}
	for i+1 < len(text) && offsets[pairAt(text, i)] == 0 {
		i += step
	}
	return i
}

func (s *prefilter) starts(text string) bool {
	for _, literal := range s.literals {
		n := 0
		for n < len(literal) && n < len(text) && text[n]|caseBit == literal[n] {
			n++
		}
		if n == len(literal) {
			return true
		}
	}
	return false
}
