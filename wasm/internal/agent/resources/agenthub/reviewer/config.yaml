agent: reviewer
description: Reads the workspace and reports what is wrong. It cannot change or run anything.
