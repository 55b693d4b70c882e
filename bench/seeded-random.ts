const MODULUS = 2147483647;

/** A multiplicative congruential generator of whole numbers below its modulus: the same seed gives the same ones. */
export function seededNumbers(seed: number): () => number {
  let state = (seed * 7919 + 1) % MODULUS;
  return () => {
    state = (state * 48271) % MODULUS;
    return state;
  };
}

/** From 0 up to 1. */
export function seededRandom(seed: number): () => number {
  const next = seededNumbers(seed);
  return () => next() / MODULUS;
}
