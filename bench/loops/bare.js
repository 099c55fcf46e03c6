// The floor: the SDK in a loop, with nothing stored.
import { answer, settingsOfChild } from "../child.js";
import { runAgents } from "./agents.js";
import { loop } from "./loop.js";

const { url } = settingsOfChild();
const agent = loop(url, (work) => work());

answer({ run: (play, agents) => runAgents(play, agents, agent) });
