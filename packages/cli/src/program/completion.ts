import { Argument, type Command } from "commander";
import { print } from "../view/terminal.ts";

const flagsOf = (command: Command | null): string[] =>
  command ? [...command.options.flatMap(({ long }) => long ?? []), ...flagsOf(command.parent)] : ["--help"];

const namesOf = ({ commands }: Command): string => commands.map((command) => command.name()).join(" ");

/** The branches of a `case` on the first two words, which set `flags` and the subcommands in `names`. Both shells read them. */
function branches(program: Command): string {
  const lines = program.commands.flatMap((command) => [
    ...command.commands.map((sub) => `"${command.name()} ${sub.name()}") flags="${flagsOf(sub).join(" ")}" ;;`),
    `"${command.name()} "*) flags="${flagsOf(command).join(" ")}" names="${namesOf(command)}" ;;`,
  ]);
  return [...lines, `*) flags="${flagsOf(program).join(" ")}" ;;`].map((line) => `    ${line}`).join("\n");
}

const SCRIPTS = {
  bash: (program: Command): string => `_errand() {
  local word=\${COMP_WORDS[COMP_CWORD]} flags= names=
  case "\${COMP_WORDS[1]} \${COMP_WORDS[2]}" in
${branches(program)}
  esac
  ((COMP_CWORD == 1)) && names="${namesOf(program)}"
  ((COMP_CWORD > 2)) && names=
  [[ $word == -* ]] && names=$flags
  COMPREPLY=($(compgen -W "$names" -- "$word"))
}
complete -o default -F _errand errand`,

  zsh: (program: Command): string => `_errand() {
  local flags= names=
  case "$words[2] $words[3]" in
${branches(program)}
  esac
  ((CURRENT == 2)) && names="${namesOf(program)}"
  ((CURRENT > 3)) && names=
  [[ $PREFIX == -* ]] && names=$flags
  if [[ -n $names ]]; then compadd -- \${=names}; else _files; fi
}
compdef _errand errand`,
};

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .addArgument(new Argument("<SHELL>").choices(Object.keys(SCRIPTS)))
    .description("print a script that completes commands and flags in bash or zsh")
    .addHelpText("after", "\nExample:\n  errand completion bash >> ~/.bashrc")
    .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell](program)));
}
