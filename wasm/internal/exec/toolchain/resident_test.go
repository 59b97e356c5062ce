package toolchain

import (
	"context"
	"errors"
	"io/fs"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"buttercup/wasm/internal/platform/bridge"
	"buttercup/wasm/internal/storage/store"
	"buttercup/wasm/internal/storage/vfs"
)

// sleepers are resident instances whose jobs sleep for as long as their route says, and then answer with their file "a".
type sleepers struct{ started, running atomic.Int32 }

func (s *sleepers) RoundTrip(ctx context.Context, _ string, _ []byte, core bridge.Handler) ([]byte, error) {
	s.started.Add(1)
	s.running.Add(1)
	defer s.running.Add(-1)
	return nil, NewHost(ctx, core).ServeJobs(func(route string, _ []byte, core bridge.Handler) ([]byte, error) {
		pause, _ := time.ParseDuration(route)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, errors.New("killed")
		}
		data, err := fs.ReadFile(NewHost(ctx, core), "a")
		if err != nil {
			return nil, err
		}
		return Reply[string]{Value: string(data)}.Encode()
	})
}

func withSleepers(t *testing.T, test func(s *sleepers, c Client, job func(ctx context.Context, pause, text string) string)) {
	synctest.Test(t, func(t *testing.T) {
		s := new(sleepers)
		c := Client{Transport: s, Resident: new(Resident)}
		defer c.Resident.Release()
		test(s, c, func(ctx context.Context, pause, text string) string {
			reply, err := Call[string](ctx, c.resident(), Job{Route: pause, Files: vfs.Memory(map[string]string{"a": text})})
			if err != nil {
				return err.Error()
			}
			return reply.Value
		})
	})
}

func TestAResidentRunsJobsSideBySideAndEndsWhenIdleOrReleased(t *testing.T) {
	withSleepers(t, func(s *sleepers, c Client, job func(context.Context, string, string) string) {
		slow := make(chan string)
		go func() { slow <- job(context.Background(), "1h", "slow") }()
		assert.Equal(t, "quick", job(context.Background(), "1s", "quick"))
		c.Resident.Release()
		assert.Equal(t, "slow", <-slow)
		synctest.Wait()
		assert.Equal(t, [2]int32{1, 0}, [2]int32{s.started.Load(), s.running.Load()})

		job(context.Background(), "1s", "")
		time.Sleep(residentIdle - time.Second)
		assert.EqualValues(t, 1, s.running.Load())
		time.Sleep(2 * time.Second)
		assert.Zero(t, s.running.Load())
	})
}

func TestAJobThatIsGivenUpCostsItsInstanceOnlyIfItRunsOn(t *testing.T) {
	for pause, instances := range map[string]int32{"2s": 1, "1h": 2} {
		withSleepers(t, func(s *sleepers, _ Client, job func(context.Context, string, string) string) {
			other := make(chan string)
			go func() { other <- job(context.Background(), "1m", "other") }()
			ctx, cancel := context.WithTimeout(context.Background(), time.Second)
			defer cancel()
			assert.Equal(t, context.DeadlineExceeded.Error(), job(ctx, pause, "given up"))
			assert.Equal(t, "other", <-other)
			assert.Equal(t, instances, s.started.Load(), pause)
		})
	}
}

func TestAJobLikeTheLastAsksOnceAndSeesTheFilesOfItsOwnTime(t *testing.T) {
	var needs *Needs
	client := Client{Cache: store.Memory()}
	client.Cache.CachePut(t.Context(), "key", []byte("kept"))
	job := func(files map[string]string) (seen []string, questions []string) {
		guarded := vfs.GuardSecrets(vfs.Memory(files), func(string) error { return errors.New("refused") })
		core := client.host(t.Context(), Job{Files: guarded, Online: true})
		host := NewHost(t.Context(), func(ctx context.Context, name string, in bridge.Payload) (bridge.Payload, error) {
			questions = append(questions, name)
			return core.Handle(ctx, name, in)
		})
		host, needs = host.Like(needs)
		for _, name := range []string{"a", "b", "c d", ".env"} {
			data, err := fs.ReadFile(host, name)
			if err != nil {
				data = []byte(errors.Unwrap(err).Error())
			}
			seen = append(seen, string(data))
		}
		data, ok := host.Recall("key")
		require.True(t, ok)
		return append(seen, string(data)), questions
	}
	job(map[string]string{"a": "1", "b": "1", ".env": "1"})
	seen, questions := job(map[string]string{"a": "2", "c d": "2", ".env": "2"})
	assert.Equal(t, []string{"2", fs.ErrNotExist.Error(), "2", "refused", "kept"}, seen)
	assert.Equal(t, []string{askMany, askOpen}, questions)
}
