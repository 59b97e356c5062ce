package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/agent/prompt"
	"buttercup/wasm/internal/agent/skill"
	"buttercup/wasm/internal/storage/vfs"
	"buttercup/wasm/internal/text/problem"
)

// A skill is a folder with a skillFile in it. A file with the skillExtension is a ZIP of one.
const (
	skillFile      = "SKILL.md"
	skillExtension = ".skill"
)

// Placement is where imported files go, so that the agent reads those that are meant for it.
type Placement struct {
	Files []vfs.Change
	// Liftable is a project that stays a folder, and whose agent files would be read if it were the root.
	Liftable string

	remarks []string
	skills  []string // the folders of those that are installed
}

// Place installs an import that is nothing but skills, and lifts a project out of its folder
// if the workspace is empty. Anything else keeps its paths. The files must have passed Check.
func Place(files []vfs.Change, workspace fs.FS) Placement {
	p := Placement{Files: slices.Clone(files)}
	for i := range p.Files {
		p.Files[i].Path, _ = vfs.Clean(p.Files[i].Path)
	}
	project, unread := p.project()
	switch {
	case project == "" && unread != nil: // it is read where it lies
	case project != "" && isEmpty(workspace):
		p.move(project, "")
		p.remarks = append(p.remarks, fmt.Sprintf("The workspace was empty, so the files of %s are at its root, where the agent reads %s.", project, strings.Join(unread, " and ")))
	case project != "":
		p.Liftable = strings.TrimSuffix(project, "/")
		p.notRead(strings.Join(unread, " and "), project)
	default:
		p.placeSkills(workspace)
		p.noteStrayRules()
	}
	return p
}

func (p *Placement) notRead(what, folder string) {
	p.remarks = append(p.remarks, fmt.Sprintf("The agent reads %s only at the root of the workspace, and not in %s.", what, folder))
}

// noteStrayRules names the first rules file that lies one folder down, as when two projects come at once.
func (p *Placement) noteStrayRules() {
	for _, file := range p.Files {
		folder, name, _ := strings.Cut(file.Path, "/")
		if slices.ContainsFunc(prompt.RuleFiles(), func(rules string) bool { return strings.EqualFold(rules, name) }) {
			p.notRead(name, folder+"/")
			return
		}
	}
}

// Remarks tells the user what was done, given the workspace with the files in it.
func (p Placement) Remarks(workspace fs.FS) []string {
	remarks := slices.Clone(p.remarks)
	if len(p.skills) == 0 {
		return remarks
	}
	agent := profile.Load(workspace)
	for _, folder := range p.skills {
		read := slices.IndexFunc(agent.Skills, func(s skill.Skill) bool { return strings.EqualFold(s.Folder+"/", folder) })
		wrong := slices.IndexFunc(agent.Problems, func(err error) bool {
			p, ok := errors.AsType[problem.Problem](err)
			return ok && strings.HasPrefix(p.Path+"/", folder)
		})
		switch {
		case read >= 0:
			remarks = append(remarks, fmt.Sprintf("Installed the skill %s in %s.", agent.Skills[read].Name, folder))
		case wrong >= 0:
			remarks = append(remarks, fmt.Sprintf("The skill is in %s, but cannot be used yet. %v.", folder, agent.Problems[wrong]))
		default:
			remarks = append(remarks, fmt.Sprintf("The skill is in %s, but the agent uses another of the same name.", folder))
		}
	}
	return remarks
}

// project finds the outermost folder that holds all the files and has files for an agent, and names those.
// Folders here end in a slash, and the root is "".
func (p Placement) project() (folder string, agentFiles []string) {
	for len(p.Files) > 0 {
		for _, name := range slices.Concat(prompt.RuleFiles(), skill.Folders(), []string{profile.Folder}) {
			if p.has(folder+name) && (name != profile.Folder || agentFiles == nil) {
				agentFiles = append(agentFiles, name)
			}
		}
		if agentFiles != nil {
			return folder, agentFiles
		}
		next, _, deeper := strings.Cut(p.Files[0].Path[len(folder):], "/")
		if folder += next + "/"; !deeper || !p.allIn(folder) {
			break
		}
	}
	return "", nil
}

// has reports whether there is a file or a folder at a path, in any case.
func (p Placement) has(name string) bool {
	name = strings.ToLower(name) + "/"
	return slices.ContainsFunc(p.Files, func(file vfs.Change) bool { return strings.HasPrefix(strings.ToLower(file.Path)+"/", name) })
}

func (p Placement) allIn(folders ...string) bool {
	return !slices.ContainsFunc(p.Files, func(file vfs.Change) bool { return !inAny(file.Path, folders) })
}

func inAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}

func (p Placement) move(from, to string) {
	for i, file := range p.Files {
		if rest, inside := strings.CutPrefix(file.Path, from); inside {
			p.Files[i].Path = to + rest
		}
	}
}

func isEmpty(workspace fs.FS) bool {
	entries, err := fs.ReadDir(workspace, ".")
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != profile.Folder })
}

// placeSkills leaves alone a skill that comes among other files, or that replaces a file: both are being worked on.
func (p *Placement) placeSkills(workspace fs.FS) {
	var folders, targets []string
	replaces := false
	for _, file := range p.skillFiles() {
		folder, _ := path.Split(file.Path)
		folders, targets = append(folders, folder), append(targets, skillFolder(file))
		_, err := fs.Stat(workspace, file.Path)
		replaces = replaces || err == nil
	}
	switch {
	case folders == nil:
	case replaces || !p.allIn(folders...) || len(unique(slices.Clone(targets))) < len(targets):
		p.remarks = append(p.remarks, fmt.Sprintf("%s%s is not read as a skill there. To use it, move its folder into %s/.", folders[0], skillFile, skill.Folders()[0]))
	default:
		for i, folder := range folders {
			p.move(folder, targets[i])
		}
		p.skills = targets
	}
}

// skillFiles leaves out one that lies inside another skill, as an example does.
func (p Placement) skillFiles() []vfs.Change {
	all := slices.DeleteFunc(slices.Clone(p.Files), func(file vfs.Change) bool { return !strings.EqualFold(path.Base(file.Path), skillFile) })
	return slices.DeleteFunc(slices.Clone(all), func(inner vfs.Change) bool {
		return slices.ContainsFunc(all, func(outer vfs.Change) bool {
			folder, _ := path.Split(outer.Path)
			return outer.Path != inner.Path && strings.HasPrefix(inner.Path, folder)
		})
	})
}

// skillFolder is where a skill is installed: under its own name, so that a new version replaces the old.
func skillFolder(file vfs.Change) string {
	at := func(name string) string { return path.Join(skill.Folders()[0], Filename(name, "")) + "/" }
	folder := at(cmp.Or(strings.Trim(path.Base(path.Dir(file.Path)), "."), "skill"))
	if read, _ := skill.Load(vfs.Memory(map[string]string{folder + skillFile: string(file.Data)})); len(read) == 1 {
		return at(read[0].Name)
	}
	return folder
}

// enfold gives a folder to a skill that was zipped without one, so that several can come at once.
func enfold(files []vfs.Change, folder string) {
	if p := (Placement{Files: files}); p.has(skillFile) {
		p.move("", folder+"/")
	}
}
