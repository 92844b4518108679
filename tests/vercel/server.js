// A chat route made with the Vercel AI SDK, over a model that follows a script. It prints its URL.
import { createServer } from "node:http";
import { convertToModelMessages, stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { MockLanguageModelV3, convertArrayToReadableStream } from "ai/test";
import { z } from "zod";

const inputSchema = z.object({ size: z.string() });
const tools = {
  order: tool({ inputSchema, execute: async ({ size }) => ({ ordered: size }) }),
  pay: tool({ inputSchema, execute: () => Promise.reject(new Error("card declined")) }),
  refund: tool({ inputSchema, needsApproval: true, execute: async () => "refunded" }),
};

const words = (text) => [
  { type: "text-start", id: "t" },
  ...text.split(/(?= )/).map((delta) => ({ type: "text-delta", id: "t", delta })),
  { type: "text-end", id: "t" },
];
const thought = ["start", "delta", "end"].map((step) => ({ type: `reasoning-${step}`, id: "r", delta: "Hm." }));
const call = (toolName) => [
  { type: "tool-input-start", id: "c", toolName },
  ...['{"size":', '"large"}'].map((delta) => ({ type: "tool-input-delta", id: "c", delta })),
  { type: "tool-input-end", id: "c" },
  { type: "tool-call", toolCallId: "c", toolName, input: '{"size":"large"}' },
];
const finish = (unified) => ({ type: "finish", finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} } });

function script(prompt) {
  const said = prompt.filter(({ role }) => role === "user").map(({ content }) => content[0].text);
  const last = said.at(-1);
  if (prompt.at(-1).role === "tool") return [...words("That is all."), finish("stop")];
  if (last in tools) return [...words("One moment."), ...call(last), finish("tool-calls")];
  if (last === "fail") return [...words("Your order is").slice(0, -1), { type: "error", error: new Error("overloaded") }];
  return [...thought, ...words(said.join(" ")), finish("stop")];
}

const model = new MockLanguageModelV3({
  doStream: async ({ prompt }) => ({ stream: convertArrayToReadableStream(script(prompt)) }),
});

const server = createServer(async (request, response) => {
  try {
    const { messages } = JSON.parse(Buffer.concat(await request.toArray()));
    const prompt = await convertToModelMessages(await validateUIMessages({ messages }));
    const result = streamText({ model, tools, messages: prompt, stopWhen: stepCountIs(3), onError: () => {} });
    result.pipeUIMessageStreamToResponse(response, { onError: (error) => error.message ?? String(error) });
  } catch (error) {
    response.writeHead(400).end(String(error));
  }
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/api/chat`));
