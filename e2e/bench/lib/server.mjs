// A chat-completions server that does as little as it can. The tests' scripted model checks every request,
// which would add the same time to each contender and so hide the difference between them.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const CORS = { "Access-Control-Allow-Origin": "*", "Access-Control-Max-Age": "600" };
const MODEL = "scripted-1";

function chunk(delta, finish_reason = null) {
  const choices = [{ index: 0, delta, finish_reason }];
  return `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", model: MODEL, choices })}\n\n`;
}

const stream = (deltas, reason) => `${deltas.map((delta) => chunk(delta)).join("")}${chunk({}, reason)}`;

/** A reply of these pieces of text. */
export function says(pieces) {
  return stream(
    pieces.map((content) => ({ content })),
    "stop",
  );
}

/** A reply with a sentence and one call. */
export function calls(id, name, args) {
  const call = { index: 0, id: `call_${id}`, type: "function", function: { name, arguments: JSON.stringify(args) } };
  return stream([{ content: `Now for **step ${id}**.` }, { tool_calls: [call] }], "tool_calls");
}

/** Step n of a long job: a small module is written. */
export function writes(n) {
  const content = `export function step${n}(value) {\n  return value * ${n} + ${n % 7};\n}\n`;
  return calls(n, "write", { path: `src/step${n % 200}.js`, content });
}

/** Set `answer` to a function from a request's bytes to the reply's body. */
export async function startServer() {
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.method === "OPTIONS") {
      const asked = request.headers["access-control-request-headers"] ?? "";
      response.writeHead(204, { ...CORS, "Access-Control-Allow-Headers": asked }).end();
    } else if (request.method === "GET") {
      response.writeHead(200, CORS).end(JSON.stringify({ data: [{ id: MODEL, max_model_len: 1_000_000 }] }));
    } else {
      const usage = { prompt_tokens: body.length >> 2, completion_tokens: 40 };
      const ending = `data: ${JSON.stringify({ choices: [], usage })}\n\ndata: [DONE]\n\n`;
      response.writeHead(200, { ...CORS, "Content-Type": "text/event-stream" }).end(model.answer(body) + ending);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const model = {
    settings: { provider: "vllm", baseUrl: `http://127.0.0.1:${server.address().port}/v1`, model: MODEL },
    /** Answers the next requests with these bodies, in order. */
    script(replies) {
      let next = 0;
      model.answer = () => replies[next++];
    },
  };
  return model;
}
