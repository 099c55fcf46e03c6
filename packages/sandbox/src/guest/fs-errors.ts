import { once } from "./libraries.ts";

const REASONS = {
  EACCES: "permission denied",
  EEXIST: "file already exists",
  EINVAL: "invalid argument",
  EISDIR: "illegal operation on a directory",
  ENOENT: "no such file or directory",
  ENOSPC: "no space left on device",
  ENOTDIR: "not a directory",
  ENOTEMPTY: "directory not empty",
  EROFS: "read-only file system",
};

/** An error as Node words it. The hint is worked out only if someone reads the message. */
export function fsError(code: keyof typeof REASONS, syscall: string, path: string, hint?: () => string): Error {
  const plain = `${code}: ${REASONS[code]}, ${syscall} '${path || "/"}'`;
  const error = Object.assign(new Error(plain), { code, syscall, path });
  if (!hint) return error;
  return Object.defineProperty(error, "message", {
    get: once(() => `${plain}. ${hint()}`),
    set: (value) => Object.defineProperty(error, "message", { value, writable: true }),
  });
}
