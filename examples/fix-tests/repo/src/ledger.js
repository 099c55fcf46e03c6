import { share, toCents } from "./money.js";

/** What each person is owed, in cents. A debt is negative. */
export function balances(expenses) {
  const owed = new Map();
  const add = (name, cents) => owed.set(name, (owed.get(name) ?? 0) + cents);
  for (const { payer, amount, between } of expenses) {
    const cents = toCents(amount);
    add(payer, cents);
    for (const [index, part] of share(cents, between.length).entries()) add(between[index], -part);
  }
  return owed;
}

/** The names of those in debt, the largest debt first. */
export function debtors(owed) {
  return [...owed]
    .filter(([, cents]) => cents < 0)
    .sort()
    .map(([name]) => name);
}
