// The bare loop as a DBOS workflow, in which each call to the model or a tool is a step.
import { DBOS } from "@dbos-inc/dbos-sdk";
import { answer, settingsOfChild } from "../child.js";
import { runAgents } from "./agents.js";
import { loop } from "./loop.js";

const { url, database } = settingsOfChild();
const agent = DBOS.registerWorkflow(
  loop(url, (work, name) => DBOS.runStep(work, { name })),
  { name: "agent" },
);

DBOS.setConfig({ name: "bench", systemDatabaseUrl: database, logLevel: "error" });
// This also recovers the workflows that a killed process left.
await DBOS.launch();

answer({
  run: (play, agents) =>
    runAgents(play, agents, async (task) => (await DBOS.startWorkflow(agent, { workflowID: task })(task)).getResult()),
  resume: (play, agents) => runAgents(play, agents, (task) => DBOS.retrieveWorkflow(task).getResult()),
});
