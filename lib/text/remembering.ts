/** A kernel has some 100,000 functions in 30,000 files, and crashes keep passing through the same few. */
const MOST_REMEMBERED = 50_000;

/** `compute` with its recent results kept. It must not return undefined. */
export function remembering<Result>(compute: (text: string) => Result): (text: string) => Result {
  // Not a Map: it is slow to compare slices of a log, and as its keys they would keep the whole log alive.
  let results: Record<string, Result> = Object.create(null);
  let count = 0;
  return (text) => {
    const known = results[text];
    if (known !== undefined) return known;
    if (++count % MOST_REMEMBERED === 0) results = Object.create(null);
    // The result may hold a slice of its argument, so that is a copy too.
    const result = compute(` ${text}`.slice(1));
    results[text] = result;
    return result;
  };
}
