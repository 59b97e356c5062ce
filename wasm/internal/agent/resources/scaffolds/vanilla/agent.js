/**
 * @typedef {{role: string, content: string | null, tool_calls?: Call[], tool_call_id?: string}} Message
 * @typedef {{id: string, function: {name: string, arguments: string}}} Call
 * @typedef {{name: string, description: string, parameters: object, run: (args: any) => unknown}} Tool
 * @typedef {(messages: Message[], tools: Tool[]) => Promise<Message>} Model
 */

/**
 * Asks, runs the calls, appends the results and repeats, until the model answers. Adds to `messages`.
 * @param {Message[]} messages
 * @param {{model: Model, tools: Tool[], maxSteps?: number, onStep?: (text: string) => void}} options
 */
export async function runAgent(messages, { model, tools, maxSteps = 8, onStep }) {
  for (let step = 0; step < maxSteps; step++) {
    const reply = await model(messages, tools);
    messages.push(reply);
    if (!reply.tool_calls?.length) return reply.content ?? "";
    for (const call of reply.tool_calls) {
      const content = await runCall(call.function, tools);
      messages.push({ role: "tool", tool_call_id: call.id, content });
      onStep?.(`${call.function.name} ${call.function.arguments} → ${content}`);
    }
  }
  throw new Error(`No answer after ${maxSteps} steps.`);
}

/** A failure is a result too, so that the model can do better. @param {Call["function"]} call @param {Tool[]} tools */
async function runCall(call, tools) {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return `Error: no such tool. Use one of: ${tools.map(({ name }) => name).join(", ")}`;
  try {
    return JSON.stringify((await tool.run(JSON.parse(call.arguments || "{}"))) ?? null).slice(0, 4000);
  } catch (error) {
    return String(error);
  }
}
