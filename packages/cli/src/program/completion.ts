import { Argument, type Command } from "commander";
import { print } from "../view/terminal.ts";

const flagsOf = (command: Command | null): string[] =>
  command ? [...command.options.flatMap(({ long }) => long ?? []), ...flagsOf(command.parent)] : ["--help"];

/** What may follow a command: its subcommands, or the choices of its first argument. */
const namesOf = ({ commands, registeredArguments }: Command): string =>
  [...commands.map((command) => command.name()), ...(registeredArguments[0]?.argChoices ?? [])].join(" ");

/**
 * The part that both shells read. From the words `before` the cursor and the word `current`, it sets `names` to what may
 * be typed.
 */
function body(program: Command): string {
  const commands = program.commands.flatMap((command) => [
    ...command.commands.map((sub) => `" ${command.name()} ${sub.name()}"*) flags="${flagsOf(sub).join(" ")}" ;;`),
    `" ${command.name()} ") flags="${flagsOf(command).join(" ")}" names="${namesOf(command)}" ;;`,
    `" ${command.name()} "*) flags="${flagsOf(command).join(" ")}" ;;`,
  ]);
  const choices = program.commands.flatMap(({ options }) =>
    options.flatMap(({ long, argChoices }) => (argChoices ? `${long}) names="${argChoices.join(" ")}" ;;` : [])),
  );
  return `  local flags="${flagsOf(program).join(" ")}" names= typed=" " last= word
  for word in "\${before[@]}"; do
    [[ $word == --json || $word == --config || $last == --config ]] || typed+="$word "
    last=$word
  done
  case $typed in
    " ") names="${namesOf(program)}" ;;
    ${commands.join("\n    ")}
  esac
  case $last in
    --config) names= ;;
    ${[...new Set(choices)].join("\n    ")}
  esac
  [[ $current == -* ]] && names=$flags`;
}

const SCRIPTS = {
  bash: (program: Command): string => `_errand() {
  local current=\${COMP_WORDS[COMP_CWORD]} before=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
${body(program)}
  COMPREPLY=($(compgen -W "$names" -- "$current"))
}
complete -o default -F _errand errand`,

  zsh: (program: Command): string => `_errand() {
  local current=$PREFIX before=("\${(@)words[2,CURRENT-1]}")
${body(program)}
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
