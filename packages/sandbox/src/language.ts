import { posix } from "node:path";
import type { Language } from "@errand/protocol";

const EXTENSIONS: Record<string, Language> = { ".py": "python", ".sh": "bash", ".bash": "bash" };

/** The language of a script that names none. */
export const languageOf = (path = ""): Language => EXTENSIONS[posix.extname(path).toLowerCase()] ?? "javascript";
