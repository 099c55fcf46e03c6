import { RUN_PARSERS, RUN_PROGRAM } from "../messages.ts";
import { serveParsers } from "./parsers.ts";
import { runProgram } from "./program.ts";
import { serveScripts } from "./scripts.ts";

const [mode] = process.argv.slice(2);
const [guestPath = "", addonPath = "", memoryMb] = process.argv.slice(-3);
if (mode === RUN_PROGRAM) await runProgram();
else await (mode === RUN_PARSERS ? serveParsers : serveScripts)(guestPath, addonPath, Number(memoryMb));
