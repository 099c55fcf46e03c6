const WHOLE = new Intl.NumberFormat("en-US");
const TINY = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });
const DATE_TIME = new Intl.DateTimeFormat("en-US", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

export const whole = (number: number): string => WHOLE.format(number);

export const count = (number: number, noun: string): string => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Formats an amount as the command does. An amount above zero never shows as zero. */
export const dollars = (usd: number): string =>
  `$${usd > 0 && usd < 0.0001 ? TINY.format(usd) : usd.toFixed(4).replace(/00$/, "")}`;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function duration(ms: number): string {
  const seconds = ms / 1000;
  if (ms > 0 && seconds < 1) return `${Math.round(ms)}ms`;
  if (seconds < 60) return `${seconds.toFixed(1)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${Math.floor(seconds % 60)}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function bytes(size: number): string {
  if (size < 1000) return `${size} B`;
  return size < 1e6 ? `${(size / 1000).toFixed(1)} KB` : `${(size / 1e6).toFixed(1)} MB`;
}

export const dateTime = (time: string | number): string => DATE_TIME.format(new Date(time));

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** JSON in which nothing is invisible or reorders its line, so that what is approved is what was read. */
export const plainJson = (json = ""): string =>
  json.replaceAll(/\p{Cf}/gu, (found) =>
    found.replaceAll(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
