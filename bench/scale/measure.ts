import { quantile } from "@/lib/cost/statistics";
import { type Call, describeTimes } from "@/lib/testing/signed-in-caller";
import { KEPT_REPORTS, type Requests } from "./requests";

const WARM_UPS = 5;
const [READERS, WRITERS] = [50, 5];

export type Site = { name: string; call: Call; reads: Requests; writes: Requests };

type TimesBySite = Record<string, number>;

/** The sites take turns, so that a machine whose speed drifts slows them all alike. */
async function p95sOf(sites: Site[], samples: number, request: (site: Site) => Promise<number>): Promise<TimesBySite> {
  const timed = sites.map((site) => ({ site, times: [] as number[] }));
  for (let sample = 0; sample < WARM_UPS + samples; sample++) {
    for (const { site, times } of timed) times.push(await request(site));
  }
  return Object.fromEntries(
    timed.map(({ site, times }) => [site.name, Math.round(quantile(times.slice(WARM_UPS), 0.95) ?? Number.NaN)]),
  );
}

/** Milliseconds at the 95th percentile for each kind of request, one request at a time. */
export async function timeEach(sites: Site[], samples: number): Promise<Record<string, TimesBySite>> {
  const table: Record<string, TimesBySite> = {};
  for (const kind of Object.keys(sites[0]?.reads ?? {})) {
    table[kind] = await p95sOf(sites, samples, ({ call, reads }) => call(...(reads[kind]?.() ?? ["/"])));
  }
  for (const path of KEPT_REPORTS) {
    table[`${path}, first after a change`] = await p95sOf(sites, samples, ({ call, writes }) =>
      call(...(writes.cost?.() ?? ["/"])).then(() => call(path)),
    );
  }
  return table;
}

/** Every client sends its next request as soon as it has an answer. Returns the errors. */
export async function underLoad({ name: siteName, call, reads, writes }: Site, seconds: number): Promise<string[]> {
  console.log(`\n${siteName}`);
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
    console.log(
      `${size} ${name} for ${seconds} s: ${(times.length / seconds).toFixed(1)} a second; ${describeTimes(times)}`,
    );
  };
  await Promise.all([crowd("readers", READERS, reads), crowd("writers", WRITERS, writes)]);
  console.log(`errors: ${errors.length} ${errors[0] ?? ""}`);
  return errors;
}
