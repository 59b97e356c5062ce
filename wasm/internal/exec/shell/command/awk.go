package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"buttercup/wasm/internal/exec/shell/awk"
)

func awkCommand(c *call) error {
	c.errorStatus = 2
	separator, assignments, files := c.text("F field-separator", " "), c.texts("v assign"), c.texts("f file")
	c.flagsFirst()
	if err := c.parse(0); err != nil {
		return err
	}
	program := ""
	for _, name := range *files {
		err := c.read(name, func(r io.Reader) error {
			text, err := readAll(asText(r))
			program += text + "\n"
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(*files) == 0 {
		if len(c.args) == 0 {
			return errors.New("missing program")
		}
		program, c.args = c.args[0], c.args[1:]
	}
	host := awk.Host{
		Stdout: c, Stderr: afterOutput{c}, Env: c.Env, Read: c.openText, Open: c.Open, Shell: c.shell,
		Stopped: func() error { c.flush(); return c.stopped() },
	}
	var err error
	c.status, err = awk.Run(host, program, append([]string{"FS=" + *separator}, *assignments...), c.args)
	return err
}

// afterOutput is standard error, kept in order with what was printed.
type afterOutput struct{ call *call }

func (w afterOutput) Write(p []byte) (int, error) {
	w.call.flush()
	return w.call.Stderr.Write(p)
}

func (c *call) openText(name string) (io.ReadCloser, error) {
	if name == "-" {
		name = "/dev/stdin"
	}
	file, err := c.Open(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return Stream{Reader: asText(input{file, c}), Closer: file}, nil
}

func (c *call) shell(script string, stdin io.Reader, stdout io.Writer) int {
	c.flush()
	p := c.Process
	p.Args, p.Stdin, p.Stdout = []string{"sh", "-c", script}, cmp.Or(stdin, c.Stdin), cmp.Or(stdout, c.Stdout)
	return p.Exec(c.ctx, p)
}
