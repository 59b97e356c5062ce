package store

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzCodec checks that an object comes back from its stored form, and that other bytes never pass for it.
func FuzzCodec(f *testing.F) {
	f.Add([]byte{}, uint8(0), false, []byte{0, 0})
	f.Add([]byte("short"), uint8(2), true, []byte{0xff, 0xff, 0xff, 0xff, 0x0f})
	f.Add(bytes.Repeat([]byte("long enough to deflate "), 40), uint8(1), false, []byte{0, 0, 0, 1})
	packer := deflater{}
	f.Fuzz(func(t *testing.T, data []byte, links uint8, bulky bool, damage []byte) {
		want := Object{Data: append([]byte{}, data...), Bulky: bulky}
		for i := range links {
			want.Links = append(want.Links, ID{i, 1})
		}
		var batch Batch
		var reader inflater
		id := batch.Put(want)
		packed := packer.pack(batch.raw[id], bulky)
		flipped := bytes.Clone(packed)
		for i, b := range damage {
			flipped[i%len(flipped)] ^= b
		}
		for _, other := range [][]byte{damage, flipped, packed[:len(damage)%len(packed)]} {
			if got, ok := reader.unpack(id, other); ok {
				require.Equal(t, want, got)
			}
		}
		got, ok := reader.unpack(id, packed)
		require.True(t, ok)
		require.Equal(t, want, got)
	})
}

// FuzzRoot checks that a root which is accepted survives being saved again.
func FuzzRoot(f *testing.F) {
	seed, err := root{Generation: 7, Links: []ID{{1}}, Data: []byte(`{"a":"<b>"}`)}.encode()
	require.NoError(f, err)
	f.Add(seed)
	f.Add(`{"format":2}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := parseRoot(text)
		if err != nil {
			return
		}
		text, err = r.encode()
		require.NoError(t, err)
		again, err := parseRoot(text)
		require.NoError(t, err)
		require.Equal(t, r.Generation, again.Generation)
		require.Equal(t, r.Links, again.Links)
	})
}

func TestCacheIsBounded(t *testing.T) {
	var c cache
	megabyte := make([]byte, 1<<20)
	for i := range 200 {
		c.put(ID{byte(i)}, cached{object: Object{Data: megabyte}})
		_, ok := c.get(ID{0})
		require.True(t, ok, "what is in use stays")
	}
	require.LessOrEqual(t, len(c.young)+len(c.old), 2*(cacheBytes>>20+1))
}

func TestCacheDropsGarbageFromBothHalves(t *testing.T) {
	c := cache{young: map[ID]cached{{1}: {}, {2}: {}}, old: map[ID]cached{{3}: {}, {4}: {}}}
	c.retain([]ID{{1}, {3}, {5}})
	require.Equal(t, map[ID]cached{{1}: {}, {3}: {}}, c.young)
	require.Empty(t, c.old)
}
