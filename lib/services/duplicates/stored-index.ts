import { z } from "zod";
import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { signatureRows, tokenRows } from "@/lib/db/queries/similarity-index";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import type { Profile } from "@/lib/similarity/profile";
import { decodeProfile, encodeProfile } from "@/lib/similarity/profile-bytes";
import { MODEL_VERSION, type Ranked, rank } from "@/lib/similarity/rank";
import { TokenIndex } from "@/lib/similarity/token-index";

export type Signature = { profile: Profile; fingerprint: string; isSample: boolean };

const stateSchema = z.object({ modelVersion: z.string(), size: z.number(), revision: z.number() });

export const INDEX_STATE: Setting<z.infer<typeof stateSchema>> = {
  key: "similarity.index",
  schema: stateSchema,
  fallback: { modelVersion: "", size: 0, revision: 0 },
};

/** About 60 MB. */
const MOST_SIGNATURES_HELD = 20_000;

export type RankOptions = {
  /** The bug itself, when it is in the index. */
  except?: number;
  /** Sample and real bugs never mix. Left out, both are searched. */
  isSample?: boolean;
  /** Bugs to score whether or not the index finds them. */
  proposed?: number[];
};

/** The database's index, of which only the rows that a profile touches are read. Changes wait for `save`. */
export class StoredIndex {
  private readonly index: TokenIndex;
  private readonly loadedTokens = new Set<number>();
  private readonly changedTokens = new Set<number>();
  private readonly signatures = new Map<number, Signature | null>();
  private readonly changedBugs = new Set<number>();

  private constructor(
    private readonly db: Queryable,
    private revision: number,
    size: number,
    /** False while the index is still another model's, whose profiles cannot be read. */
    readonly isCurrent: boolean,
  ) {
    this.index = new TokenIndex(new Map(), size);
  }

  static async open(db: Queryable): Promise<StoredIndex> {
    const { modelVersion, size, revision } = await readSetting(db, INDEX_STATE);
    return new StoredIndex(db, revision, size, modelVersion === MODEL_VERSION);
  }

  get size(): number {
    return this.index.size;
  }

  async signaturesOf(bugIds: number[]): Promise<(Signature | null)[]> {
    const missing = this.isCurrent ? bugIds.filter((id) => !this.signatures.has(id)) : [];
    const rows = missing.length > 0 ? await signatureRows(this.db, missing) : [];
    for (const id of missing) this.signatures.set(id, null);
    for (const { bugId, profile, ...rest } of rows) {
      this.signatures.set(bugId, { ...rest, profile: decodeProfile(profile) });
    }
    return bugIds.map((id) => this.signatures.get(id) ?? null);
  }

  /** Reads the postings of several profiles in one query. */
  async load(profiles: Profile[]): Promise<void> {
    const tokens = unique(profiles.flatMap((profile) => this.index.tokensFor(profile)));
    const missing = tokens.filter((token) => !this.loadedTokens.has(token));
    if (missing.length === 0 || !this.isCurrent) return;
    for (const { id, ...posting } of await tokenRows(this.db, missing)) this.index.postings.set(id, posting);
    for (const token of missing) this.loadedTokens.add(token);
  }

  /** The likeliest duplicates, exactly as `oopsdesk dedup` finds them in memory. */
  async rank(profile: Profile, { except, isSample, proposed = [] }: RankOptions = {}): Promise<Ranked[]> {
    await this.load([profile]);
    const shortlist = this.index.shortlist(profile).map(({ bug }) => bug);
    const bugs = unique([...shortlist, ...proposed]).filter((bug) => bug !== except);
    const signatures = await this.signaturesOf(bugs);
    // A posting may outlive its bug, which then has no signature.
    const candidates = bugs.flatMap((bug, at) => {
      const signature = signatures[at];
      if (!signature || signature.isSample !== (isSample ?? signature.isSample)) return [];
      return { bug, profile: signature.profile, proposed: proposed.includes(bug) };
    });
    return rank({ profile, rarity: this.index.localRarity(profile) }, candidates);
  }

  /** Adds the bug, replaces what was known about it, or with null takes it out. */
  async put(bugId: number, signature: Signature | null): Promise<void> {
    const [old] = await this.signaturesOf([bugId]);
    const profiles = [old, signature].flatMap((each) => each?.profile ?? []);
    await this.load(profiles);
    if (old) this.index.remove(bugId, old.profile);
    if (signature) this.index.add(bugId, signature.profile);
    for (const token of profiles.flatMap((profile) => this.index.tokensFor(profile))) this.changedTokens.add(token);
    this.signatures.set(bugId, signature);
    this.changedBugs.add(bugId);
  }

  /** Returns false, and writes nothing, when another writer has changed the index since it was opened. */
  async save(tx: Queryable): Promise<boolean> {
    if ((await readSetting(tx, INDEX_STATE)).revision !== this.revision) return false;
    if (this.changedBugs.size === 0) return true;
    const empty = { count: 0, bugs: [], weights: [] };
    const postings = [...this.changedTokens].map((id) => ({ id, ...(this.index.postings.get(id) ?? empty) }));
    await insertRows(tx, "SimilarityToken", postings, "replace");
    await tx.bugSignature.deleteMany({ where: { bugId: { in: [...this.changedBugs] } } });
    const data = [...this.changedBugs].flatMap((bugId) => {
      const signature = this.signatures.get(bugId);
      return signature ? { ...signature, bugId, profile: encodeProfile(signature.profile) } : [];
    });
    await tx.bugSignature.createMany({ data });
    const state = { modelVersion: MODEL_VERSION, size: this.index.size, revision: ++this.revision };
    await writeSetting(tx, INDEX_STATE, state);
    this.changedTokens.clear();
    this.changedBugs.clear();
    if (this.signatures.size > MOST_SIGNATURES_HELD) this.signatures.clear();
    return true;
  }
}
