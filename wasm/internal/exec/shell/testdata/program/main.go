// Command program is built for wasip1 by the tests. Its first argument says what it does.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func main() {
	switch args := append(os.Args[1:], "tool"); args[0] {
	case "tool":
		var in struct{ From, To string }
		check(json.NewDecoder(os.Stdin).Decode(&in))
		shout(in.From, in.To)
	case "shout":
		shout(args[1], args[2])
	case "cat":
		must(io.Copy(os.Stdout, os.Stdin))
	case "files":
		files()
	case "look":
		check(filepath.WalkDir("/../..", func(name string, _ fs.DirEntry, err error) error {
			fmt.Println(name)
			return err
		}))
		fmt.Println(os.Environ())
	case "yes":
		for {
			fmt.Println("y")
		}
	case "spin":
		for {
		}
	case "hold":
		block := make([]byte, must(strconv.Atoi(args[1]))<<20)
		fmt.Println("held", len(block)>>20)
	case "hash":
		data, start := make([]byte, must(strconv.Atoi(args[1]))<<10), time.Now()
		fmt.Printf("%x %d\n", sha256.Sum256(data), time.Since(start).Microseconds())
	}
}

// shout copies a file in capitals.
func shout(from, to string) {
	text := must(os.ReadFile(from))
	check(os.MkdirAll(filepath.Dir(to), 0o755))
	check(os.WriteFile(to, []byte(strings.ToUpper(string(text))), 0o644))
	fmt.Println("wrote", len(text), "bytes")
}

func files() {
	log := must(os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0))
	must(log.WriteString("two\n"))
	data := must(os.OpenFile("data", os.O_RDWR, 0))
	must(data.WriteAt([]byte("X"), 1))
	check(data.Truncate(3))
	check(os.Rename("old", "new"))
	check(os.RemoveAll("junk"))
	_, err := os.Stat("old")
	fmt.Println(os.IsNotExist(err), must(data.Stat()).Size(), len(must(os.ReadDir("new"))))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
