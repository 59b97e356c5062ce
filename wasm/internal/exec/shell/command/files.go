package command

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"buttercup/wasm/internal/exec/shell/overlay"
)

// join keeps a folder's spelling, as commands do when they print paths.
func join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

func mkdir(c *call) error {
	parents, verbose := c.on("p parents"), c.on("v verbose")
	c.text("m mode", "")
	if err := c.parse(1); err != nil {
		return err
	}
	create := c.Files.Mkdir
	if *parents {
		create = c.Files.MkdirAll
	}
	for _, name := range c.args {
		existed := c.isFolder(name)
		if err := create(c.Path(name)); err != nil {
			c.reportError("cannot create directory '%s': %v", name, err)
		} else if *verbose && !existed {
			c.printf("mkdir: created directory '%s'\n", name)
		}
	}
	return nil
}

func rmdir(c *call) error {
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		_, err := c.stat(name + "/")
		if err == nil {
			err = c.Files.Remove(c.Path(name))
		}
		if err != nil {
			c.reportError("failed to remove '%s': %v", name, err)
		}
	}
	return nil
}

func touch(c *call) error {
	noCreate := c.on("c no-create")
	c.accept("a", "m")
	if err := c.parse(1); err != nil {
		return err
	}
	for _, name := range c.args {
		if _, err := c.stat(name); err == nil || *noCreate {
			continue
		}
		if _, err := c.Open(name, os.O_WRONLY|os.O_CREATE); err != nil {
			c.reportError("cannot touch '%s': %v", name, err)
		}
	}
	return nil
}

// chmod only checks its operands: files have no modes, and any can be run.
func chmod(c *call) error {
	args := c.args
	if len(args) > 0 && args[0] == "-R" {
		args = args[1:]
	}
	if len(args) < 2 {
		return errors.New("missing operand")
	}
	for _, name := range args[1:] {
		if _, err := c.stat(name); err != nil {
			c.reportError("cannot access '%s': %v", name, err)
		}
	}
	return nil
}

func mktemp(c *call) error {
	folder := c.on("d directory")
	if err := c.parse(0); err != nil {
		return err
	}
	template := append(c.args, "/tmp/tmp.XXXXXXXXXX")[0]
	suffix := ""
	if at := strings.LastIndex(template, "XXX"); at >= 0 {
		template, suffix = template[:at+3], template[at+3:]
	}
	stem := strings.TrimRight(template, "X")
	random := rand.Text()
	name := stem + random[:min(max(len(template)-len(stem), 3), len(random))] + suffix
	var err error
	if *folder {
		err = c.Files.Mkdir(c.Path(name))
	} else {
		_, err = c.Open(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	}
	if err == nil {
		c.print(name, "\n")
	}
	return err
}

func rm(c *call) error {
	recursive, upper, force := c.on("r recursive"), c.on("R"), c.on("f force")
	empty, verbose := c.on("d dir"), c.on("v verbose")
	if err := c.parse(0); err != nil {
		return err
	}
	if len(c.args) == 0 && !*force {
		return errors.New("missing operand")
	}
	for _, name := range c.args {
		info, err := c.stat(name)
		switch base := path.Base(name); {
		case err != nil && *force:
			continue
		case err != nil:
		case info.IsDir() && !*recursive && !*upper && !*empty:
			err = overlay.ErrIsDir
		case base == "." || base == ".." || base == "/":
			err = errors.New("refusing to remove '.', '..' or the whole workspace")
		default:
			err = c.remove(name, info, *recursive || *upper, *verbose)
		}
		if err != nil {
			c.reportError("cannot remove '%s': %v", name, err)
		}
	}
	return nil
}

func (c *call) remove(name string, info overlay.Info, recursive, verbose bool) error {
	if info.IsDir() && recursive {
		children, err := c.Files.ReadDir(c.Path(name))
		for _, child := range children {
			err = errors.Join(err, c.remove(join(name, child.Name()), child, true, verbose))
		}
		if err != nil {
			return err
		}
	}
	err := c.Files.Remove(c.Path(name))
	if err == nil && verbose && info.IsDir() {
		c.printf("removed directory '%s'\n", name)
	} else if err == nil && verbose {
		c.printf("removed '%s'\n", name)
	}
	return err
}

// transfer is what cp and mv share: it pairs each source with its target, and hands them to move.
func (c *call) transfer(report string, move func(from, to string) error) error {
	keep, verbose := c.on("n no-clobber"), c.on("v verbose")
	folder, exact := c.text("t target-directory", ""), c.on("T no-target-directory")
	c.accept("f force")
	if err := c.parse(1); err != nil {
		return err
	}
	sources, target := c.args, *folder
	if target == "" {
		sources, target = c.args[:len(c.args)-1], c.args[len(c.args)-1]
	}
	into := c.isFolder(target) && !*exact
	if len(sources) == 0 {
		return fmt.Errorf("missing destination file operand after '%s'", target)
	}
	if !into && (len(sources) > 1 || *folder != "") {
		return fmt.Errorf("target '%s' is not a directory", target)
	}
	for _, from := range sources {
		to := target
		if into {
			to = join(target, path.Base(from))
		}
		if _, err := c.stat(to); err == nil && *keep && !c.isFolder(to) {
			continue
		}
		if err := c.checkTransfer(from, to); err != nil {
			c.reportError("%v", err)
		} else if err := move(from, to); err != nil {
			c.reportError("'%s' to '%s': %v", from, to, err)
		} else if *verbose {
			c.printf("%s'%s' -> '%s'\n", report, from, to)
		}
	}
	return nil
}

func (c *call) checkTransfer(from, to string) error {
	info, err := c.stat(from)
	switch {
	case err != nil && (c.name != "cp" || !strings.HasPrefix(from, "/dev/")):
		return fmt.Errorf("cannot stat '%s': %w", from, err)
	case c.Path(from) == c.Path(to):
		return fmt.Errorf("'%s' and '%s' are the same file", from, to)
	case info.IsDir() && strings.HasPrefix(c.Path(to), join(c.Path(from), "")):
		return fmt.Errorf("cannot put the directory '%s' into itself", from)
	case !info.IsDir() && strings.HasSuffix(to, "/"):
		return fmt.Errorf("cannot create '%s': %w", to, overlay.ErrNotDir)
	}
	return nil
}

func mv(c *call) error {
	return c.transfer("renamed ", func(from, to string) error { return c.Files.Rename(c.Path(from), c.Path(to)) })
}

func cp(c *call) error {
	recursive, upper, archive := c.on("r recursive"), c.on("R"), c.on("a archive")
	c.accept("p")
	return c.transfer("", func(from, to string) error {
		if c.isFolder(from) && !*recursive && !*upper && !*archive {
			return errors.New("-r not specified; omitting directory")
		}
		return c.copy(from, to)
	})
}

func (c *call) copy(from, to string) error {
	if !c.isFolder(from) {
		if keep, _ := c.flags.GetBool("no-clobber"); keep {
			if _, err := c.stat(to); err == nil {
				return nil
			}
		}
		return c.read(from, func(r io.Reader) error {
			file, err := c.Open(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
			if err != nil {
				return err
			}
			c.Files.MarkCopy(c.Path(from), c.Path(to))
			_, err = copyAll(file, r)
			return errors.Join(err, file.Close())
		})
	}
	if !c.isFolder(to) {
		if err := c.Files.Mkdir(c.Path(to)); err != nil {
			return err
		}
	}
	children, err := c.Files.ReadDir(c.Path(from))
	for _, child := range children {
		if err == nil {
			err = c.copy(join(from, child.Name()), join(to, child.Name()))
		}
	}
	return err
}

func tee(c *call) error {
	mode, appends := os.O_TRUNC, c.on("a append")
	if err := c.parse(0); err != nil {
		return err
	}
	if *appends {
		mode = os.O_APPEND
	}
	copies := []io.Writer{c}
	for _, name := range c.args {
		file, err := c.Open(name, os.O_WRONLY|os.O_CREATE|mode)
		if err != nil {
			c.reportError("%s: %v", name, err)
			continue
		}
		defer func() { _ = file.Close() }() // closing only ends a pipe
		copies = append(copies, file)
	}
	return c.read("-", func(r io.Reader) error {
		_, err := io.Copy(io.MultiWriter(copies...), r)
		return err
	})
}
