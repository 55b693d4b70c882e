// Trains the ranker: npx tsx training/ranker.ts BUGS.jsonl.gz PATCHES.jsonl.gz LIST.mbox.gz... [options]
// Features are computed here, by the product's own code. Python only fits the trees.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "@/lib/collections";
import { packageRoot } from "@/lib/installation";
import { PAIRINGS, type PairingName } from "@/lib/suggestions/pairings";
import { profileOf, tokensOf } from "@/lib/suggestions/profile";
import { fitRarity, type Rarities, type RarityModel, raritiesOf } from "@/lib/suggestions/rarity";
import { type Kind, type Specimen, specimenOf } from "@/lib/suggestions/specimen";
import { byDate, bystanderDealer, crashDesks, dealtToDesks, shuffled } from "./ranker-desks";
import { crashItem, fixItems, type Item, listItems } from "./ranker-items";
import { PairWriter, type Profiled } from "./ranker-pairs";
import { arrivals, draw, readLabelledBugs, readLabelledPatches } from "./ranker-replays";

const BYSTANDERS_A_BUG = 6;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true },
    /** Leaves the pairs in this folder and fits nothing, for trying ranker.py's settings on them. */
    "export-to": { type: "string" },
    "held-out": { type: "string" },
  },
});
const [bugsPath, patchesPath, ...mailboxes] = positionals;
if (!bugsPath || !patchesPath || mailboxes.length === 0) {
  throw new Error("Usage: npx tsx training/ranker.ts BUGS.jsonl.gz PATCHES.jsonl.gz LIST.mbox.gz...");
}

const modelPath = (name: string): string => join(packageRoot(), "lib/suggestions", `${name}.model.json`);

/** Unlabelled items help here: rarity needs no labels. Dates are left out, since past weeks never come again. */
function trainRarities(crashes: Item[], patches: Item[]): Rarities {
  const none = { reports: 9, tokens: {} };
  const even = raritiesOf({ crash: none, prose: none });
  const modelOf = (items: Item[]): RarityModel =>
    fitRarity(
      [...groupBy(items, ({ groups }) => groups[0]).values()].map(
        (own) => new Set(own.flatMap(({ specimen }) => [...tokensOf(profileOf({ ...specimen, date: null }, even))])),
      ),
    );
  const models = { crash: modelOf(crashes), prose: modelOf(patches) };
  writeFileSync(modelPath("rarity"), `${JSON.stringify(models)}\n`);
  return raritiesOf(models);
}

const bugs = readLabelledBugs(bugsPath).filter(({ split }) => split === "train");
const crashes = bugs.map(crashItem);
const allPatches = readLabelledPatches(patchesPath);
const fixes = fixItems(
  allPatches.filter(({ split }) => split === "train"),
  bugs,
);
const rarities = trainRarities(
  crashes,
  fixes.filter(({ specimen }) => specimen.kind === "patch"),
);
const profiled = (item: Item, change: Partial<Specimen> = {}): Profiled => ({
  ...item,
  profile: profileOf({ ...item.specimen, ...change }, rarities),
});

function exportCrashes(writer: PairWriter): void {
  const replay = (items: Profiled[], mode: string): void => writer.replay(items, () => [["crash", mode]]);
  const labelled = crashes.filter((_, at) => bugs[at]?.group);
  const dated = byDate(labelled).map((item) => profiled(item));
  const undated = labelled.map((item) => profiled(item, { date: null }));
  replay(dated, "dated");
  replay(dated.toReversed(), "backwards");
  replay(shuffled(undated, "text"), "text");
  const bare = arrivals(
    bugs.filter(({ group }) => group),
    "bare",
  );
  replay(
    bare.map(({ bug, ...known }) => profiled({ id: bug.id, groups: [bug.group ?? ""], specimen: specimenOf(known) })),
    "bare",
  );
  for (const by of ["time", "field"] as const) {
    for (const desk of crashDesks(labelled, by))
      replay(
        desk.map((item) => profiled(item)),
        `small desks by ${by}`,
      );
  }
}

let loaded: Promise<Profiled[]> | undefined;
function everythingWritten(): Promise<Profiled[]> {
  loaded ??= listItems(mailboxes, allPatches).then((fromLists) =>
    byDate([...fixes, ...fromLists]).map((item) => profiled(item)),
  );
  return loaded;
}

/** What is pasted into the search box has no date. */
const asPasted = (item: Profiled): Profiled =>
  draw(`pasted:${item.id}`) < 0.5 ? profiled(item, { date: null }) : item;

const nameOf = ({ specimen, source }: Item): string => source ?? specimen.kind;

async function exportProseAndCrash(writer: PairWriter): Promise<void> {
  const known = byDate(crashes).map((item) => profiled(item));
  const fixed = new Set(known.flatMap(({ groups }) => groups));
  const isFix = ({ groups }: Item): boolean => fixed.has(groups[0] ?? "");
  const written = await everythingWritten();
  const bystandersOf = bystanderDealer(written.filter((item) => !isFix(item)));
  const moved = known.flatMap((crash) => (draw(`beside:${crash.id}`) < 0.3 ? bystandersOf(crash, 1) : []));
  const prose = byDate([...written, ...moved.map((item) => profiled(item))]);
  // An unlabelled crash may well be of a known fix's bug, so it does not ask.
  const labelled = new Set(bugs.filter(({ group }) => group).map(({ id }) => id));
  const asking =
    (label: string, share: number) =>
    (item: Item): [Kind, string][] => {
      const isCrash = item.specimen.kind === "crash";
      if ((isCrash && !labelled.has(item.id)) || draw(label + item.id) > (item.source === "list" ? share / 3 : share))
        return [];
      const kinds: Kind[] = !isCrash ? ["crash"] : draw(item.id) < 0.2 ? ["patch", "words"] : ["patch"];
      return kinds.map((kind) => [kind, `${nameOf(item)} to ${kind}${label}`]);
    };
  writer.replay(byDate([...known, ...prose]), asking("", 1));
  // Archives are imported in any order.
  const mailFirst = asking(", mail first", 0.5);
  writer.replay([...prose, ...known], (item) => (item.specimen.kind === "crash" ? mailFirst(item) : []));
  const proseLast = asking(", half undated", 0.5);
  writer.replay([...known, ...prose.map(asPasted)], (item) => (item.specimen.kind === "crash" ? [] : proseLast(item)));

  const fixesOf = groupBy(written.filter(isFix), ({ groups }) => groups[0]);
  const labelledCrashes = known.filter(({ id }) => labelled.has(id));
  for (const desk of dealtToDesks(labelledCrashes, "field")) {
    const mail = [...groupBy(desk, ({ groups }) => groups[0])].flatMap(([group, [first]]) => [
      ...(fixesOf.get(group) ?? []),
      ...bystandersOf(first as Item, BYSTANDERS_A_BUG).map((item) => profiled(item)),
    ]);
    const items = byDate([...desk, ...mail]).map((item) =>
      item.specimen.kind !== "crash" && draw(item.id) < 0.4 ? asPasted(item) : item,
    );
    writer.replay(items, asking(", small desks", 1));
  }
}

async function exportProse(writer: PairWriter): Promise<void> {
  const prose = await everythingWritten();
  writer.replay(prose, (item) => [["patch", `${nameOf(item)} to patch`]]);
  writer.replay(prose.toReversed().map(asPasted), (item) =>
    Number.isNaN(item.profile.facts.day) ? [["patch", `${nameOf(item)} to patch, undated`]] : [],
  );
}

const EXPORTS = { crashes: exportCrashes, proseAndCrash: exportProseAndCrash, prose: exportProse };

const folder = options["export-to"] ?? mkdtempSync(join(tmpdir(), "oopsdesk-ranker-"));
try {
  for (const pairing of (options.only ?? Object.keys(PAIRINGS)) as PairingName[]) {
    console.error(`Computing the pairs of ${pairing}`);
    const writer = new PairWriter(join(folder, pairing), pairing, rarities);
    await EXPORTS[pairing](writer);
    writer.finish();
    if (options["export-to"]) continue;
    const heldOut = pairing === "crashes" && options["held-out"] ? ["--held-out", options["held-out"]] : [];
    const script = [join(packageRoot(), "training/ranker.py"), join(folder, pairing), modelPath("ranker"), ...heldOut];
    const fit = spawnSync(process.env.PYTHON ?? "python3", script, { stdio: "inherit" });
    if (fit.status !== 0) throw fit.error ?? new Error(`Fitting ${pairing} failed.`);
  }
} finally {
  if (!options["export-to"]) rmSync(folder, { recursive: true });
}
