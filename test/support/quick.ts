/** Set by `.ci/run`, which has ten minutes: fewer random trials, and none of the slowest variants. */
export const QUICK = Boolean(process.env.ERRAND_TEST_QUICK);
