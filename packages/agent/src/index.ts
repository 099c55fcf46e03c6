export { requestFor } from "./context/summaries.ts";
export { type HolderOptions, holdAgents } from "./holder.ts";
export { historyOfChat } from "./whatif/chat.ts";
export { type History, historiesOf } from "./whatif/history.ts";
export { type Pricing, priceUnder } from "./whatif/price.ts";
