/** A kernel has some 100,000 functions in 30,000 files, and crashes keep passing through the same few. */
const MOST_REMEMBERED = 50_000;

/** `compute` with its recent results kept. It must not return undefined. */
export function remembering<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size === MOST_REMEMBERED) results.clear();
    // A slice of a log would keep the whole log alive. This makes a copy, and far more cheaply than structuredClone.
    const copy = ` ${text}`.slice(1);
    const result = compute(copy);
    results.set(copy, result);
    return result;
  };
}
