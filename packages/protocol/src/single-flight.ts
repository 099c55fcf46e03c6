/** Gives a function that runs one action at a time for each key. Whoever asks meanwhile shares that action's result. */
export function singleFlight<T>(): (key: string, act: () => Promise<T>) => Promise<T> {
  const underWay = new Map<string, Promise<T>>();
  return (key, act) => {
    const result = underWay.get(key) ?? act().finally(() => underWay.delete(key));
    underWay.set(key, result);
    return result;
  };
}
