name: Adds to the shopping list
intent: The agent reads the list before it writes, and keeps what was on it.
adapter: langchain-messages
command: python3 "$FLOW_DIR/agent.py"
input: Add milk to list.txt.
files:
  list.txt: |
    bread
expect:
  - order: [read, write]
  - called: write
    with: { path: list.txt }
    succeeded: true
  - file: list.txt
    contains: [bread, milk]
  - reply: { matches: "(?i)milk" }
  - max_steps: 4
  - max_tokens: 2000
