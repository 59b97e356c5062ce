package app

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"buttercup/wasm/internal/agent/profile"
	"buttercup/wasm/internal/storage/workspace"
)

// templatesWorkspace holds the user's own templates, so that they can be edited, undone and backed up like any file.
const templatesWorkspace = "templates"

func agentCommands() []command {
	return []command{
		{name: "agent", usage: "[new NAME [--init-from A | --blank] | forget]", help: "list or make agent templates; forget the models allowed here", options: words("new ", "forget"), run: (*session).agentCommand},
		{name: "sessions", aside: true, help: "list the workspaces with their agents and tasks", run: (*session).sessions},
		{name: "log", aside: true, usage: "[-n N]", help: "show the last requests and their replies", run: (*session).log},
		{name: "tasks", aside: true, usage: "[arm|pause|resume NAME]", help: "list or control the task cards", options: (*session).taskOptions, run: (*session).tasksCommand},
		{name: "start", aside: true, help: "wake this session, so that its tasks run", run: (*session).start},
		{name: "stop", aside: true, help: "put this session's tasks to sleep", run: (*session).sleep},
		{name: "memory", usage: "[KEY=VALUE | KEY=@FILE]", help: "list the memory, or set one layer", run: (*session).memory},
		{name: "skills", aside: true, help: "list the skills", run: (*session).skills},
	}
}

// templates returns the workspace of the user's templates, or nil.
func (a *App) templates() *workspace.Workspace {
	for _, ws := range a.library.List() {
		if is(ws.Name(), templatesWorkspace) {
			return ws
		}
	}
	return nil
}

func (a *App) hub() profile.Templates {
	if ws := a.templates(); ws != nil {
		return profile.Templates{Own: ws.Tree()}
	}
	return profile.Templates{}
}

// cutFlag takes "--flag VALUE" or "--flag=VALUE" off the end of a command's arguments.
// Phones turn two hyphens into a dash.
func cutFlag(args, flag string) (rest, value string, found bool) {
	match := regexp.MustCompile(`(?is)^(.*?)\s*(?:^|\s)(?:--|—|–)` + flag + `(?:[\s=]+(.*))?$`).FindStringSubmatch(args)
	if match == nil {
		return unquoted(args), "", false
	}
	return unquoted(match[1]), unquoted(match[2]), true
}

func unquoted(text string) string {
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

// agentCommand answers /agent.
func (s *session) agentCommand(ctx context.Context, args string) (string, error) {
	verb, rest := firstWord(args)
	switch {
	case verb == "":
		return s.listAgents(), nil
	case is(args, "forget"):
		s.refused = nil
		return "A model that config.yaml names will be asked about again.", s.ws.SetRecord(ctx, consentsRecord, nil)
	case !is(verb, "new"):
		return "", errUsage
	}
	rest, extra, blank := cutFlag(rest, "blank")
	name, from, copied := cutFlag(rest, "init-from")
	if name == "" || extra != "" || copied && (blank || from == "") {
		return "", errUsage
	}
	if !copied {
		from = profile.DefaultAgent
	}
	files, err := s.app.hub().New(name, from, blank)
	if err != nil {
		return "", err
	}
	if ws := s.app.templates(); ws != nil {
		err = s.app.session(ws).byUser(ctx, "/agent new "+name, files...)
	} else {
		_, err = s.app.library.Add(ctx, templatesWorkspace, files, nil)
	}
	return fmt.Sprintf("Made the agent %s. Its files are in %s/%s/ of the workspace %q. /workspace new NAME --agent %s starts a session of it.",
		name, profile.TemplatesFolder, name, templatesWorkspace, name), err
}

func (s *session) listAgents() string {
	var rows []string
	for _, t := range s.app.hub().List() {
		rows = append(rows, strings.TrimSuffix(t.Name+": "+t.Description, ": "))
		for _, problem := range t.Problems {
			rows = append(rows, "  "+problem.Error())
		}
	}
	return "This session's agent is " + s.kit().agent.Agent + ". The templates:\n" + lines(rows) + s.problemLines()
}

// sessions answers /sessions.
func (s *session) sessions(context.Context, string) (string, error) {
	var rows []string
	for i, each := range s.app.allSessions() {
		o := each.overview()
		row := fmt.Sprintf("%d. %s: %s, %s, %s, %s", i+1, o.Name, o.Agent, o.State, count(each.ws.Len(), "message"), count(len(o.Cards), "task"))
		if o.Active {
			row += ", active"
		}
		rows = append(rows, row)
	}
	return "Sessions:\n" + lines(rows), nil
}

// problemLines lists what is wrong in the agent's files, to end a command's answer with.
func (s *session) problemLines() (text string) {
	for _, problem := range s.kit().problems {
		text += "\n" + problem.Error()
	}
	return text
}
