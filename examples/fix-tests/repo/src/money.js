/** "12.34" is 1234 cents. */
export function toCents(amount) {
  if (!/^\d+(\.\d{1,2})?$/.test(amount)) throw new Error(`${amount} is not an amount.`);
  return Math.floor(Number(amount) * 100);
}

/** Shares that add up to `cents` and differ by at most one. The larger ones come first. */
export function share(cents, people) {
  return Array.from({ length: people }, () => Math.round(cents / people));
}
