agent: gardener
duty: {interval: 86400, description: "Review your tasks and your memory, and do what needs doing."}
