import type { App } from "@errand/app";
import { type Command, InvalidArgumentError, Option } from "commander";
import { warn } from "../view/terminal.ts";

export const repeated = (flags: string, help: string): Option =>
  new Option(flags, `${help}; may be repeated`).argParser((value, earlier: string[] = []) => [...earlier, value]);

export const whole = (flags: string, help: string, least: number, most: number): Option =>
  new Option(flags, help).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  });

export const TASK_OPTIONS = [
  repeated("--input <NAME=PATH>", "add or replace an input"),
  repeated("--set <KEY=VALUE>", "change a key of the task; null removes it"),
];
export const OUT = new Option("--out <DIR>", "write the accepted output there");
export const RECORD = new Option("--record <FILE>", "save the models' replies");
export const FOLLOW_OPTIONS = [OUT, RECORD, new Option("--detach", "return at once, and leave it running")];

export const subject = ({ args }: Command): string => args[0] ?? ".";

/** `act` loads the command's code, which is not loaded before, and gives the exit code. */
export type Add = (
  usage: string,
  help: string,
  example: string,
  options: Option[],
  act: (command: Command, app: App) => Promise<number>,
) => Command;

export async function appFor(command: Command): Promise<App> {
  const { App } = await import("@errand/app/app");
  return new App({ cwd: process.cwd(), env: process.env, config: command.optsWithGlobals().config, warn });
}

export const adderFor =
  (parent: Command): Add =>
  (usage, help, example, options, act) => {
    const command = parent
      .command(usage, { isDefault: usage.startsWith("list") })
      .description(help)
      .addHelpText("after", `\nExample:\n  errand ${example}`);
    for (const option of options) command.addOption(option);
    return command.action(async () => {
      process.exitCode = await act(command, await appFor(command));
    });
  };
