//go:build !js

package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"buttercup/wasm/internal/host/native"
	"buttercup/wasm/internal/storage/archive"
	"buttercup/wasm/internal/storage/vfs"
)

func (p *program) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export ID FILE", Short: "Write a session as a backup, which a tab can import", Args: cobra.ExactArgs(2), ValidArgsFunction: p.completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := p.home.Find(args[0])
			if err == nil {
				err = repair(cmd.Context(), s)
			}
			if err != nil {
				return err
			}
			backup, skipped, err := s.Export()
			if err == nil {
				err = writeBackup(args[1], s.ID, backup)
			}
			if err != nil {
				return err
			}
			tellSkipped(skipped)
			say(os.Stderr, "Exported %s as %s (%s), with its conversations and without keys.", s.ID, args[1], vfs.Size(int64(len(backup))))
			return nil
		},
	}
}

// writeBackup replaces an older backup of this session alone, and nothing else.
func writeBackup(name, id string, backup []byte) error {
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > 0) {
		var held []archive.Workspace
		old, err := readBackup(name)
		if err == nil {
			held, err = archive.ReadBackup(old)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s is there already and is not a backup, so it was not replaced", name)
		case len(held) != 1:
			return fmt.Errorf("%s is a backup of %d workspaces, so it was not replaced; give another name", name, len(held))
		case held[0].Name != id:
			return fmt.Errorf("%s is a backup of %.80q, not of %s, so it was not replaced; give another name", name, held[0].Name, id)
		}
	}
	return native.ReplaceFile(name, backup)
}

func readBackup(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file")
	case info.Size() > vfs.MaxImportSize:
		return nil, fmt.Errorf("the limit for one import is %s", vfs.Size(vfs.MaxImportSize))
	}
	return os.ReadFile(name)
}

func (p *program) importCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: "Make a session of each workspace in a backup, and print their ids", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			backup, err := readBackup(args[0])
			var made []native.Session
			var skipped []string
			if err == nil {
				made, skipped, err = p.home.Import(cmd.Context(), backup)
			}
			tellSkipped(skipped)
			for _, s := range made {
				if say(os.Stdout, "%s", s.ID); len(s.Status().Cards) > 0 {
					say(os.Stderr, "Its task cards wait until buttercup start %s arms them.", s.ID)
				}
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
}

func tellSkipped(skipped []string) {
	for _, what := range skipped {
		say(os.Stderr, "Left out: %s", what)
	}
}
