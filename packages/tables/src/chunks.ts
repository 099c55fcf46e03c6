/** Groups items in order, within a number of items and a total length. An item that is too long gets a chunk to itself. */
export function inChunks<Item>(
  items: Item[],
  max: { items: number; length: number },
  lengthOf: (item: Item) => number,
): [Item, ...Item[]][] {
  const chunks: [Item, ...Item[]][] = [];
  let room = 0;
  for (const item of items) {
    const length = lengthOf(item);
    const last = chunks.at(-1);
    if (last && last.length < max.items && length <= room) {
      last.push(item);
    } else {
      chunks.push([item]);
      room = max.length;
    }
    room -= length;
  }
  return chunks;
}
