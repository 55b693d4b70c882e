import { quantile } from "@/lib/cost/statistics";
import { type Call, describeTimes } from "../signed-in-caller";
import { KEPT_REPORTS, type Requests } from "./requests";

const WARM_UPS = 5;
const SAMPLES = 100;
const [READERS, WRITERS] = [50, 5];

async function p95Of(request: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let sample = 0; sample < WARM_UPS + SAMPLES; sample++) times.push(await request());
  return Math.round(quantile(times.slice(WARM_UPS), 0.95) ?? Number.NaN);
}

/** Milliseconds at the 95th percentile, one request at a time. */
export async function timeEach(call: Call, reads: Requests, writes: Requests): Promise<Map<string, number>> {
  const results = new Map<string, number>();
  for (const [name, read] of Object.entries(reads)) results.set(name, await p95Of(() => call(...read())));
  for (const path of KEPT_REPORTS) {
    const afterChange = (): Promise<number> => call(...(writes.cost?.() ?? ["/"])).then(() => call(path));
    results.set(`${path}, first after a change`, await p95Of(afterChange));
  }
  return results;
}

/** Every client sends its next request as soon as it has an answer. Returns the errors. */
export async function underLoad(call: Call, reads: Requests, writes: Requests, seconds: number): Promise<string[]> {
  const endAt = performance.now() + 1000 * seconds;
  const errors: string[] = [];
  const crowd = async (name: string, size: number, requests: Requests): Promise<void> => {
    const [kinds, times] = [Object.values(requests), [] as number[]];
    const client = async (_: unknown, first: number): Promise<void> => {
      for (let turn = first; performance.now() < endAt; turn++) {
        await call(...(kinds[turn % kinds.length]?.() ?? ["/"])).then(
          (time) => times.push(time),
          (error) => errors.push(error.message),
        );
      }
    };
    await Promise.all(Array.from({ length: size }, client));
    console.log(`${size} ${name} for ${seconds} s: ${describeTimes(times)}`);
  };
  await Promise.all([crowd("readers", READERS, reads), crowd("writers", WRITERS, writes)]);
  console.log(`errors: ${errors.length} ${errors[0] ?? ""}`);
  return errors;
}
