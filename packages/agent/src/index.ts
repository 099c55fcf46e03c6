export { requestFor } from "./context/summaries.ts";
export { type AgentServiceOptions, serveAgents } from "./service.ts";
export { historyOfChat } from "./whatif/chat.ts";
export { type History, historiesOf } from "./whatif/history.ts";
export { type Pricing, priceUnder } from "./whatif/price.ts";
