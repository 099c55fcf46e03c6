/** Each line of a surface with its place: its section and, if it is indented, the command or type above it. */
function entriesOf(surface) {
  let [section, owner] = ["", ""];
  return surface.split("\n").flatMap((line) => {
    const indented = line.startsWith(" ");
    if (line.startsWith("## ")) section = line.slice(3);
    else if (!indented) owner = line.match(/^[\w -]*/)[0].trim();
    // The depth of a declaration's file within the package is no part of the surface.
    const words = line.replaceAll("../", "").match(/[\w.[\]*/-]+|\?/g);
    return words ? { place: indented ? `${section}, ${owner}` : section, line: line.trim(), words } : [];
  });
}

/** A line may gain words, such as another choice or an optional argument, but must keep its own in order. */
function keeps(now, then) {
  const kept = now.words.reduce((count, word) => count + (word === then.words[count]), 0);
  return now.place === then.place && now.words[0] === then.words[0] && kept === then.words.length;
}

/** The lines of a released surface that today's lacks. */
export function missingFrom(today, released) {
  const entries = entriesOf(today);
  return entriesOf(released)
    .filter((then) => !entries.some((now) => keeps(now, then)))
    .map(({ place, line }) => `${place}: ${line}`);
}
