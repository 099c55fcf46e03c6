/** A file cannot be read. The message gives the cause and the fix, and follows the file's name: "a.pdf needs…". */
export class UnreadableFile extends Error {}

export const needsPassword = (): UnreadableFile =>
  new UnreadableFile("is protected by a password. Open it, and save a copy without the password.");

export const damaged = (detail: string): UnreadableFile =>
  new UnreadableFile(`is damaged (${detail}). Get a fresh copy, or open it and save it again.`);

export const tooLarge = (detail: string): UnreadableFile =>
  new UnreadableFile(`is too large to read: ${detail}. Split it into smaller files.`);

export const noSuchPage = (page: number, pages: number): UnreadableFile =>
  new UnreadableFile(`has no page ${page}. ${pages === 1 ? "It has only page 1" : `Its pages are 1 to ${pages}`}.`);

export const notWhatItsNameSays = (format: string | undefined): UnreadableFile =>
  new UnreadableFile(
    `is damaged, or is no ${format} file at all. Get a fresh copy, or give it the extension of what it holds.`,
  );
