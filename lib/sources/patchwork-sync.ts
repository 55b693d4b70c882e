import { z } from "zod";
import { isRefusal, Refusal } from "@/lib/errors";
import { checkShape } from "./check-shape";
import type { SiteClient } from "./site-client";
import { type Checkpoints, type FetchedItem, itemRejection, type SyncStep } from "./sync-step";

/** `since` is a day, as YYYY-MM-DD: older series are left out. */
export type PatchworkScope = { project: string; since: string };

/** The date of the newest event that a finished run has acted on, as Patchwork wrote it. */
const EVENTS_READ = "events";
/** The same for a first run that is still under way, so that nothing is missed while it is interrupted. */
const LISTING_BEGAN = "listing";

const reference = z.object({ id: z.int(), date: z.string().optional() });
const seriesSchema = reference.extend({ cover_letter: reference.nullish(), patches: z.array(reference) });
const eventSchema = z.object({
  id: z.int(),
  date: z.string(),
  payload: z.object({ series: reference.nullish(), patch: reference.nullish(), cover: reference.nullish() }),
});

type Collection = "series" | "covers" | "patches";
/** Something to fetch. It is skipped if its checkpoint already holds this `stamp`. */
type Target = { collection: Collection; id: number; stamp: string };

/** One project's part of the REST API. Objects are asked for by id, so no link inside one is ever followed. */
class ProjectApi {
  private readonly root: URL;

  constructor(
    private readonly client: SiteClient,
    private readonly project: string,
  ) {
    this.root = client.resolve(/\/api\/(?:\d\.\d+\/)?$/.test(client.address.pathname) ? "." : "api/");
  }

  /** A list filtered by an unknown project is empty, which would look like a success. */
  async checkProject(): Promise<void> {
    await this.client.getJson(new URL(`projects/${encodeURIComponent(this.project)}/`, this.root)).catch((error) => {
      if (!isRefusal(error) || error.code !== "not_found") throw error;
      throw new Refusal("not_found", `${this.root} has no project "${this.project}". Use the name in its URL.`);
    });
  }

  async *pages(path: string, query: Record<string, string> = {}): AsyncGenerator<unknown[]> {
    const visited = new Set<string>();
    let url: URL | undefined = new URL(path, this.root);
    url.search = new URLSearchParams({ ...query, per_page: "100" }).toString();
    while (url && !visited.has(url.href)) {
      visited.add(url.href);
      const reply = await this.client.getJson(url);
      yield checkShape(z.array(z.unknown()), reply.json, `a page of Patchwork's ${path}`);
      const next = /<([^<>]+)>;\s*rel="next"/.exec(reply.headers.get("link") ?? "")?.[1];
      url = next ? this.client.resolve(next, reply.url) : undefined;
    }
  }

  projectPages(path: string, query: Record<string, string>): AsyncGenerator<unknown[]> {
    return this.pages(path, { project: this.project, ...query });
  }

  async fetch(collection: Collection, id: number): Promise<FetchedItem[]> {
    const path = `${collection}/${id}/`;
    const url = new URL(path, this.root);
    try {
      const { json: object } = await this.client.getJson(url);
      const comments = collection === "series" ? [] : await this.all(`${path}comments/`);
      const checks = collection === "patches" ? await this.all(`${path}checks/`) : [];
      const parts = collection === "series" ? await this.fetchParts(object) : [];
      return [...parts, { kind: "patchwork", origin: url.href, object, comments, checks }];
    } catch (error) {
      return [itemRejection(url.href, error)];
    }
  }

  private async fetchParts(object: unknown): Promise<FetchedItem[]> {
    const series = checkShape(seriesSchema, object, "a Patchwork series");
    const items = series.cover_letter ? await this.fetch("covers", series.cover_letter.id) : [];
    for (const patch of series.patches) items.push(...(await this.fetch("patches", patch.id)));
    return items;
  }

  private async all(path: string): Promise<unknown[]> {
    const rows: unknown[] = [];
    for await (const page of this.pages(path)) rows.push(...page);
    return rows;
  }
}

async function newestEventDate(api: ProjectApi, since: string): Promise<string> {
  const { value: page = [] } = await api.projectPages("events/", { since }).next();
  return page.length > 0 ? checkShape(eventSchema, page[0], "a Patchwork event").date : since;
}

async function listSeries(api: ProjectApi, since: string): Promise<Target[]> {
  const targets: Target[] = [];
  for await (const page of api.projectPages("series/", { since, order: "id" })) {
    const rows = checkShape(z.array(reference), page, "a list of Patchwork series");
    targets.push(...rows.map(({ id }): Target => ({ collection: "series", id, stamp: "listed" })));
  }
  return targets;
}

/** Patchwork cannot list what changed, but its events name it: new series, states, checks and comments. */
async function listChanges(api: ProjectApi, after: string, since: string): Promise<[Target[], string]> {
  const targets = new Map<string, Target>();
  let newest = after;
  for await (const page of api.projectPages("events/", { since: after })) {
    for (const { id, date, payload } of checkShape(z.array(eventSchema), page, "a list of Patchwork events")) {
      if (date > newest) newest = date;
      const collection = payload.series ? "series" : payload.patch ? "patches" : "covers";
      const subject = payload.series ?? payload.patch ?? payload.cover;
      if (!subject || (subject.date ?? since) < since) continue;
      // Events come newest first.
      const key = `${collection}/${subject.id}`;
      if (!targets.has(key)) targets.set(key, { collection, id: subject.id, stamp: String(id) });
    }
  }
  return [[...targets.values()].reverse(), newest];
}

/** The first run reads every series since the given day, and later runs what the project's events have touched. */
export async function* syncPatchwork(
  client: SiteClient,
  scope: PatchworkScope,
  checkpoints: Checkpoints,
): AsyncGenerator<SyncStep> {
  const api = new ProjectApi(client, scope.project);
  await api.checkProject();
  const since = `${scope.since}T00:00:00`;
  const eventsRead = checkpoints.get(EVENTS_READ);
  const began = eventsRead ?? checkpoints.get(LISTING_BEGAN) ?? (await newestEventDate(api, since));
  const [targets, newest] = eventsRead ? await listChanges(api, began, since) : [await listSeries(api, since), began];
  const wanted = targets.filter(({ collection, id, stamp }) => checkpoints.get(`${collection}/${id}`) !== stamp);
  const total = wanted.length;
  yield { items: [], checkpoints: { [LISTING_BEGAN]: began }, progress: { done: 0, total } };
  for (const [index, { collection, id, stamp }] of wanted.entries()) {
    const items = await api.fetch(collection, id);
    yield { items, checkpoints: { [`${collection}/${id}`]: stamp }, progress: { done: index + 1, total } };
  }
  yield { items: [], checkpoints: { [EVENTS_READ]: newest }, progress: { done: total, total } };
}
