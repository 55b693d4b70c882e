import { z } from "zod";
import { unique } from "@/lib/collections";
import { insertRows } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { signatureRows, tokenRows } from "@/lib/db/queries/suggestion-index";
import { readSetting, type Setting, writeSetting } from "@/lib/services/settings";
import { mayFix } from "@/lib/suggestions/may-fix";
import { kindOf, type Profile } from "@/lib/suggestions/profile";
import { decodeProfile, encodeProfile } from "@/lib/suggestions/profile-bytes";
import { MODEL_VERSION, type Ranked, rank } from "@/lib/suggestions/rank";
import { KINDS, type Kind } from "@/lib/suggestions/specimen";
import { TokenIndex } from "@/lib/suggestions/token-index";

export type Signature = { profile: Profile; fingerprint: string; isSample: boolean };

const NO_ITEMS = { crash: 0, words: 0, patch: 0 };

const stateSchema = z.object({
  modelVersion: z.string(),
  revision: z.number(),
  sizes: z.record(z.enum(KINDS), z.number()).default(NO_ITEMS),
  /** The patches up to this one have been matched. */
  lastPatchId: z.number().default(0),
});

type State = z.infer<typeof stateSchema>;

export const INDEX_STATE: Setting<State> = {
  key: "similarity.index",
  schema: stateSchema,
  fallback: { modelVersion: "", revision: 0, sizes: NO_ITEMS, lastPatchId: 0 },
};

/** About 80 MB. */
const MOST_SIGNATURES_HELD = 10_000;

export type RankOptions = {
  /** The bug itself, when it is in the index. */
  except?: number;
  /** Sample and real data never mix. Left out, both are searched. */
  isSample?: boolean;
  /** Bugs to score whether or not the index finds them. */
  proposed?: number[];
};

type Table = "bugs" | "patches";

const TOKEN_BITS = 30;
export const rowIdOf = (kind: Kind, token: number): number => token | (KINDS.indexOf(kind) << TOKEN_BITS);
const placeOf = (rowId: number): [Kind, number] => [KINDS[rowId >>> TOKEN_BITS] as Kind, rowId & (2 ** TOKEN_BITS - 1)];
const tableOf = (kind: Kind): Table => (kind === "patch" ? "patches" : "bugs");

/** The database's index, of which only the rows that a profile touches are read. Changes wait for `save`. */
export class StoredIndex {
  /** False while the index is still another model's, whose profiles cannot be read. */
  readonly isCurrent: boolean;
  lastPatchId: number;
  private revision: number;
  private readonly indexes: Record<Kind, TokenIndex>;
  private readonly loadedRows = new Set<number>();
  private readonly changedRows = new Set<number>();
  private readonly signatures: Record<Table, Map<number, Signature | null>> = { bugs: new Map(), patches: new Map() };
  private readonly changed: Record<Table, Set<number>> = { bugs: new Set(), patches: new Set() };

  private constructor(
    private readonly db: Queryable,
    state: State,
  ) {
    this.isCurrent = state.modelVersion === MODEL_VERSION;
    this.lastPatchId = state.lastPatchId;
    this.revision = state.revision;
    const indexOf = (kind: Kind): TokenIndex => new TokenIndex(kind, state.sizes[kind]);
    this.indexes = { crash: indexOf("crash"), words: indexOf("words"), patch: indexOf("patch") };
  }

  static async open(db: Queryable): Promise<StoredIndex> {
    return new StoredIndex(db, await readSetting(db, INDEX_STATE));
  }

  get size(): number {
    return KINDS.reduce((sum, kind) => sum + this.indexes[kind].size, 0);
  }

  async signaturesOf(ids: number[], table: Table = "bugs"): Promise<(Signature | null)[]> {
    const held = this.signatures[table];
    const missing = this.isCurrent ? ids.filter((id) => !held.has(id)) : [];
    const rows = missing.length > 0 ? await signatureRows(this.db, table, missing) : [];
    for (const id of missing) held.set(id, null);
    for (const { id, profile, ...rest } of rows) held.set(id, { ...rest, profile: decodeProfile(profile) });
    return ids.map((id) => held.get(id) ?? null);
  }

  /** Reads the postings of several profiles in one query. */
  async load(profiles: Profile[], kinds: readonly Kind[] = KINDS): Promise<void> {
    const wanted = profiles.flatMap((profile) =>
      kinds.flatMap((kind) =>
        this.indexes[kind].size > 0 || kind === kindOf(profile) ? this.rowsFor(profile, kind) : [],
      ),
    );
    const missing = unique(wanted).filter((id) => !this.loadedRows.has(id));
    if (missing.length === 0 || !this.isCurrent) return;
    for (const { id, ...posting } of await tokenRows(this.db, missing)) {
      const [kind, token] = placeOf(id);
      this.indexes[kind].postings.set(token, posting);
    }
    for (const id of missing) this.loadedRows.add(id);
  }

  /** The likeliest of one kind, exactly as the command line finds them in memory. */
  async rank(profile: Profile, kind: Kind, { except, isSample, proposed = [] }: RankOptions = {}): Promise<Ranked[]> {
    await this.load([profile], [kind]);
    const index = this.indexes[kind];
    const ids = unique([...index.shortlist(profile).map(({ bug }) => bug), ...proposed]).filter((id) => id !== except);
    const signatures = await this.signaturesOf(ids, tableOf(kind));
    // A posting may outlive its bug or patch, which then has no signature.
    const candidates = ids.flatMap((bug, at) => {
      const signature = signatures[at];
      if (!signature || kindOf(signature.profile) !== kind) return [];
      if (signature.isSample !== (isSample ?? signature.isSample)) return [];
      return { bug, profile: signature.profile, proposed: proposed.includes(bug) };
    });
    return candidates.length > 0 ? rank({ profile, rarity: index.localRarity(profile) }, candidates) : [];
  }

  /** The likeliest bugs, whether they are known by a crash or in words. */
  async rankBugs(profile: Profile, options: RankOptions = {}): Promise<Ranked[]> {
    const ranked = [...(await this.rank(profile, "crash", options)), ...(await this.rank(profile, "words", options))];
    return ranked.sort((a, b) => b.probability - a.probability);
  }

  /** For a patch the bugs that it may fix, and for a bug the patches that may fix it. */
  async rankFixes(profile: Profile, options: RankOptions): Promise<Ranked[]> {
    const isPatch = kindOf(profile) === "patch";
    const ranked = await (isPatch ? this.rankBugs(profile, options) : this.rank(profile, "patch", options));
    return ranked.filter(({ bug: id }) => {
      const other = this.signatures[isPatch ? "bugs" : "patches"].get(id)?.profile;
      return other && (isPatch ? mayFix(profile, other) : mayFix(other, profile));
    });
  }

  /** Adds the bug, replaces what was known about it, or with null takes it out. */
  async put(bugId: number, signature: Signature | null): Promise<void> {
    const [old] = await this.signaturesOf([bugId]);
    if (old) (await this.indexToChange(old.profile)).remove(bugId, old.profile);
    if (signature) (await this.indexToChange(signature.profile)).add(bugId, signature.profile);
    this.signatures.bugs.set(bugId, signature);
    this.changed.bugs.add(bugId);
  }

  async addPatch(patchId: number, profile: Profile, isSample: boolean): Promise<void> {
    (await this.indexToChange(profile)).add(patchId, profile);
    this.signatures.patches.set(patchId, { profile, isSample, fingerprint: "" });
    this.changed.patches.add(patchId);
  }

  /** Returns false, and writes nothing, when another writer has changed the index since it was opened. */
  async save(tx: Queryable): Promise<boolean> {
    const stored = await readSetting(tx, INDEX_STATE);
    if (stored.revision !== this.revision) return false;
    if (this.changed.bugs.size === 0 && stored.lastPatchId === this.lastPatchId) return true;
    const postings = [...this.changedRows].flatMap((id) => {
      const [kind, token] = placeOf(id);
      const posting = this.indexes[kind].postings.get(token);
      return posting ? { id, ...posting } : [];
    });
    await insertRows(tx, "SimilarityToken", postings, "replace");
    await this.saveSignatures(tx);
    const { crash, words, patch } = this.indexes;
    await writeSetting(tx, INDEX_STATE, {
      modelVersion: MODEL_VERSION,
      revision: ++this.revision,
      sizes: { crash: crash.size, words: words.size, patch: patch.size },
      lastPatchId: this.lastPatchId,
    });
    for (const changed of [this.changedRows, this.changed.bugs, this.changed.patches]) changed.clear();
    for (const held of Object.values(this.signatures)) if (held.size > MOST_SIGNATURES_HELD) held.clear();
    return true;
  }

  private async saveSignatures(tx: Queryable): Promise<void> {
    const encoded = (table: Table): (Omit<Signature, "profile"> & { id: number; profile: Uint8Array<ArrayBuffer> })[] =>
      [...this.changed[table]].flatMap((id) => {
        const signature = this.signatures[table].get(id);
        return signature ? { ...signature, id, profile: encodeProfile(signature.profile) } : [];
      });
    if (this.changed.bugs.size > 0) {
      await tx.bugSignature.deleteMany({ where: { bugId: { in: [...this.changed.bugs] } } });
      await tx.bugSignature.createMany({ data: encoded("bugs").map(({ id, ...rest }) => ({ bugId: id, ...rest })) });
    }
    const patches = encoded("patches").map(({ id, profile, isSample }) => ({ patchId: id, profile, isSample }));
    if (patches.length > 0) await tx.patchSignature.createMany({ data: patches });
  }

  private rowsFor(profile: Profile, kind: Kind): number[] {
    return this.indexes[kind].tokensFor(profile).map((token) => rowIdOf(kind, token));
  }

  private async indexToChange(profile: Profile): Promise<TokenIndex> {
    const kind = kindOf(profile);
    await this.load([profile], [kind]);
    for (const id of this.rowsFor(profile, kind)) this.changedRows.add(id);
    return this.indexes[kind];
  }
}
