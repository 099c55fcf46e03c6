/** For a fast local run: fewer random trials, and none of the slowest tests. CI runs them all. */
export const QUICK = Boolean(process.env.ERRAND_TEST_QUICK);
