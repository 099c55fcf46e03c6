import { RUN_PROGRAM } from "../messages.ts";
import { runProgram } from "./program.ts";
import { serveScripts } from "./scripts.ts";

const [first = "", addonPath = "", memoryMb] = process.argv.slice(2);
await (first === RUN_PROGRAM ? runProgram() : serveScripts(first, addonPath, Number(memoryMb)));
