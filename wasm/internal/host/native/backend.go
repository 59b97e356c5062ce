//go:build !js

package native

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"

	"buttercup/wasm/internal/storage/store"
)

// The database has one bucket. An object's key is its ID, which no other key is as long as.
const (
	bucketName = "buttercup"
	rootKey    = "root"
)

// backend is a store.Backend in one bbolt file. Its cache is a folder that all sessions share.
type backend struct {
	db    *bolt.DB
	cache string
}

func openBackend(file, cache string) (*backend, error) {
	b := &backend{cache: cache}
	return b, recoverDamage(func() (err error) {
		// The turn keeps others out. Only a process that failed halfway through opening a damaged file still holds its lock.
		b.db, err = bolt.Open(file, 0o600, &bolt.Options{Timeout: 2 * time.Second})
		return err
	})
}

// recoverDamage turns the way in which bbolt meets a damaged file, a panic or a fault in its map, into an error.
func recoverDamage(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = store.ErrDamaged
		}
	}()
	return use()
}

func transact(begin func(func(*bolt.Tx) error) error, work func(*bolt.Tx) error) error {
	return recoverDamage(func() error { return begin(work) })
}

func (b *backend) update(change func(*bolt.Bucket) error) error {
	return transact(b.db.Update, func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists([]byte(bucketName))
		if err != nil {
			return err
		}
		return change(bucket)
	})
}

// view does nothing before the first save.
func (b *backend) view(read func(*bolt.Bucket)) error {
	return transact(b.db.View, func(tx *bolt.Tx) error {
		if bucket := tx.Bucket([]byte(bucketName)); bucket != nil {
			read(bucket)
		}
		return nil
	})
}

func (b *backend) Roots(context.Context) ([]string, error) {
	roots := []string{""}
	return roots, b.view(func(bucket *bolt.Bucket) { roots[0] = string(bucket.Get([]byte(rootKey))) })
}

func (b *backend) Read(_ context.Context, _ int, ids []store.ID) ([][]byte, error) {
	packed := make([][]byte, len(ids))
	return packed, b.view(func(bucket *bolt.Bucket) {
		for i, id := range ids {
			packed[i] = bytes.Clone(bucket.Get(id[:]))
		}
	})
}

func (b *backend) Save(_ context.Context, save store.Save) error {
	return b.update(func(bucket *bolt.Bucket) error {
		for i, id := range save.IDs {
			if err := bucket.Put(id[:], save.Packed[i]); err != nil {
				return err
			}
		}
		return bucket.Put([]byte(rootKey), []byte(save.Root))
	})
}

func (b *backend) Sweep(_ context.Context, keep []store.ID) error {
	kept := map[string]bool{rootKey: true}
	for _, id := range keep {
		kept[string(id[:])] = true
	}
	return b.update(func(bucket *bolt.Bucket) error {
		var unused [][]byte // deleting under a cursor would make it skip keys
		err := bucket.ForEach(func(key, _ []byte) error {
			if !kept[string(key)] {
				unused = append(unused, bytes.Clone(key))
			}
			return nil
		})
		for _, key := range unused {
			err = errors.Join(err, bucket.Delete(key))
		}
		return err
	})
}

func (b *backend) Usage(context.Context) (usage store.Usage, err error) {
	err = b.db.View(func(tx *bolt.Tx) error { usage.Database.Used = tx.Size(); return nil })
	return usage, err
}

func (*backend) Erase(context.Context) error {
	return errors.New("to erase everything, delete the folder BUTTERCUP_HOME")
}

func (*backend) Secrets(context.Context) (string, error) { return "", nil }

func (*backend) SetSecrets(context.Context, string) error {
	return errors.New("keys come from the environment, and are never written down")
}

func (b *backend) cacheFile(key string) string {
	return filepath.Join(b.cache, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

func (b *backend) CacheGet(_ context.Context, key string) ([]byte, error) {
	data, err := os.ReadFile(b.cacheFile(key))
	return data, unlessMissing(err)
}

func (b *backend) CachePut(_ context.Context, key string, data []byte) error {
	if err := os.MkdirAll(b.cache, 0o700); err != nil {
		return err
	}
	return ReplaceFile(b.cacheFile(key), data)
}
