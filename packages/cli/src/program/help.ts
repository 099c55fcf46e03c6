import type { Command } from "commander";

const OPERATING = "Operate errand:";
/** A command that is not named here goes under the last heading. */
const GROUPS: [heading: string, commands: string[]][] = [
  ["Start a run:", ["demo", "init", "check", "run", "compare"]],
  ["Steer a run:", ["resume", "continue", "fork", "message", "reanchor", "cancel"]],
  ["Read what happened:", ["runs", "show", "log", "result", "whatif", "console"]],
  ["Respond to a run:", ["inbox", "approve", "deny", "answer"]],
  ["Manage what is stored:", ["rm", "memory", "scripts", "backup", "restore"]],
];

export function groupHelp(program: Command): void {
  for (const command of program.commands)
    command.helpGroup(GROUPS.find(([, names]) => names.includes(command.name()))?.[0] ?? OPERATING);
  program.commandsGroup(OPERATING).helpCommand(true);
}
