/**
 * For the processes that tests start. Half the CPU time of a short one would go to optimising the WebAssembly of
 * Postgres and Prisma, which it then has no time to use.
 */
export const TEST_NODE_FLAGS = "--liftoff-only";
