const fold = (text: string): string => text.normalize().toLowerCase();

/** Whether a text has every word of a search, in any order and any case. Undefined if there is no word. */
export function matcherOf(search = ""): ((text: string) => boolean) | undefined {
  const words = fold(search).split(/\s+/).filter(Boolean);
  if (words.length === 0) return undefined;
  return (text) => {
    const folded = fold(text);
    return words.every((word) => folded.includes(word));
  };
}

export function searched<T>(all: T[], search: string | undefined, textOf: (item: T) => string): T[] {
  const matches = matcherOf(search);
  return matches ? all.filter((item) => matches(textOf(item))) : all;
}
