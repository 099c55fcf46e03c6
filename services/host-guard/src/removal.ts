import type { Bus } from "@errand/bus";
import type { Answer } from "@errand/protocol";
import type { Desks } from "./desks.ts";

export async function removeRun(_bus: Bus, _desks: Desks, _id: string): Promise<Answer<"remove">> {
  return "running";
}
