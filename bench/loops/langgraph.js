// LangGraph's usual graph of a model node and a tool node, with a SQLite checkpointer and a thread for each agent.
import { join } from "node:path";
import { tool } from "@langchain/core/tools";
import { END, MessagesDeltaValue, MessagesValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { answer, settingsOfChild } from "../child.js";
import { readFile, TOOLS } from "../work.js";
import { runAgents } from "./agents.js";

const RECURSION_LIMIT = 2000;

const { url, folder, channel } = settingsOfChild();
const checkpointer = SqliteSaver.fromConnString(join(folder, "checkpoints.db"));
const chat = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL: url } });
const model = chat.bindTools(TOOLS);
const { name, description, parameters: schema } = TOOLS[0].function;

/** @type {(state: { messages: object[] }) => Promise<{ messages: object[] }>} */
async function think({ messages }) {
  // With `streaming: true`, `invoke` would also count every message's tokens with a tokenizer that it downloads.
  let reply;
  for await (const chunk of await model.stream(messages)) reply = reply?.concat(chunk) ?? chunk;
  return { messages: [reply] };
}

const graph = new StateGraph(new StateSchema({ messages: channel === "delta" ? MessagesDeltaValue : MessagesValue }))
  .addNode("model", think)
  .addNode("tools", new ToolNode([tool(readFile, { name, description, schema })]))
  .addEdge(START, "model")
  .addConditionalEdges("model", ({ messages }) => (messages.at(-1).tool_calls[0].name === "report" ? END : "tools"))
  .addEdge("tools", "model")
  .compile({ checkpointer });

/** @type {(task: string, input: object | null) => Promise<unknown>} no input means: go on from the checkpoint */
const invoke = (task, input) =>
  graph.invoke(input, { configurable: { thread_id: task }, recursionLimit: RECURSION_LIMIT });

answer({
  run: (play, agents) =>
    runAgents(play, agents, (task) => invoke(task, { messages: [{ role: "user", content: task }] })),
  resume: (play, agents) => runAgents(play, agents, (task) => invoke(task, null)),
  storedBytes: () =>
    checkpointer.db.prepare("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").pluck().get(),
});
