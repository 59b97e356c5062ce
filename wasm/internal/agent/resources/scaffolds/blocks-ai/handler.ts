// Only types come from the SDK, so this file also runs in a page.
import type { HandlerResult, StartTaskMessage, TaskContext } from "@blocks-network/sdk";

export default async function countWords(task: StartTaskMessage, context?: TaskContext): Promise<HandlerResult> {
  const words = task.requestParts?.find(({ partId }) => partId === "text")?.text?.match(/\S+/g);
  if (!words) throw new Error("Send some words, in a part whose id is text.");
  context?.reportStatus("Counting");
  return { artifacts: [{ outputId: "count", mimeType: "text/plain", data: `Words: ${words.length}` }] };
}
