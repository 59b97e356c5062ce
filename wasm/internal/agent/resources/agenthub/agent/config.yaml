agent: agent
description: A coding agent that builds, runs and checks things in its workspace.
