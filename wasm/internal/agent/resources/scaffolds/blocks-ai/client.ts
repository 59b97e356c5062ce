// Two ways to give the agent a task. Each resolves to the text of its artifacts.
import type { StartTaskMessage, TaskClient, TaskContext } from "@blocks-network/sdk";
import card from "./agent-card.json";
import handler from "./handler";

type Ask = (text: string, onStatus: (status: string) => void) => Promise<string[]>;

const SIGN_IN_SCRIPT = "https://app.blocks.ai/embed/auth.0.1.0.min.js";
const { agentName } = card.identity;
const partsOf = (text: string) => [{ partId: card.io.inputs[0].id, text }];

/** Calls the handler directly. Of its context, only reportStatus is there. */
export const here: Ask = async (text, reportStatus) => {
  const task = { taskId: "local", requestParts: partsOf(text) } as StartTaskMessage;
  const { artifacts = [] } = await handler(task, { reportStatus } as TaskContext);
  return artifacts.map(({ data }) => String(data));
};

/** UNTESTED: written from the SDK's documents. It needs a hosted page and a registered, running agent. */
export const network: Ask = async (text, onStatus) => {
  const client = await signIn();
  const session = await client.sendMessage({ agentName, requestParts: partsOf(text) });
  try {
    session.onProgress(({ message }) => message && onStatus(message));
    const { state } = await session.waitForTerminal(card.runtime.maxRunningTimeSec * 1000);
    if (state !== "completed") throw new Error(`The task ended as ${state}.`);
    const files = await Promise.all(session.listArtifacts().map((ref) => session.downloadArtifact(ref)));
    return files.map(({ data }) => new TextDecoder().decode(data));
  } finally {
    session.close();
  }
};

let client: TaskClient | undefined;

async function signIn(): Promise<TaskClient> {
  if (origin === "null") throw new Error("Signing in needs a hosted page: a preview cannot open its pop-up.");
  if (!("BlocksAuth" in window)) {
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`Could not load ${SIGN_IN_SCRIPT}`));
      document.head.append(Object.assign(document.createElement("script"), { src: SIGN_IN_SCRIPT, onload, onerror }));
    });
  }
  return (client ??= await Reflect.get(window, "BlocksAuth").signInAndGetClient({ agent: agentName }));
}
