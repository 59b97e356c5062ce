agent: assistant
description: An agent that lasts. It remembers, keeps scheduled tasks and hands work to sub-agents.
