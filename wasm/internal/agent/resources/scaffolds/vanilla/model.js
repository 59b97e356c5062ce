// In ButterCup this is the user's chosen model. Elsewhere, name a server that speaks OpenAI's chat format.
const BASE_URL = "https://model.buttercup.invalid/v1";
const MODEL = "default";

/** @type {import("./agent.js").Model} */
export async function model(messages, tools) {
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const response = await fetch(`${BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model: MODEL, messages, tools: offered }),
  }).catch((cause) => {
    throw new Error(`Could not reach ${BASE_URL}. Outside ButterCup, set BASE_URL in model.js.`, { cause });
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message;
}
