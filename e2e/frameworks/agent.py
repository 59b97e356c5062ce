"""A LangGraph agent for shopping.yaml: it reads a request, and prints its messages as a trace."""

import os
import sys
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.load import dumps
from langchain_openai import ChatOpenAI


def read_file(path: str) -> str:
    """Read a text file."""
    return Path(path).read_text()


def write_file(path: str, content: str) -> str:
    """Write a text file."""
    Path(path).write_text(content)
    return f"Wrote {path}."


model = ChatOpenAI(
    base_url=os.environ["AGENT_BASE_URL"], model=os.environ["AGENT_MODEL"], api_key="unused", streaming=True, stream_usage=True
)
agent = create_agent(model, [read_file, write_file], system_prompt="You keep a shopping list.")
state = agent.invoke({"messages": [{"role": "user", "content": sys.stdin.read()}]})
print(dumps(state["messages"]))
