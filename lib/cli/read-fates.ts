import { earliest, groupBy } from "@/lib/collections";
import { Refusal } from "@/lib/errors";
import { COMMITTED_BEFORE_MS, Sought, type SoughtPatch } from "@/lib/fates/commit-match";
import { deriveFates, type SeriesFate, titlesBySender, type Version } from "@/lib/fates/series-fate";
import type { Sighting } from "@/lib/fates/sighting";
import { sightingsInMail } from "@/lib/fates/thread-sightings";
import { describePosting, kindOf } from "@/lib/series/posting";
import { partNumber } from "@/lib/series/thread";
import { versionFacts } from "@/lib/series/version-evidence";
import { readHead, sightCode } from "@/lib/sources/code-sightings";
import { type MailedDiffs, sightCommits } from "@/lib/sources/commit-sightings";
import type { KernelTree } from "@/lib/sources/kernel-tree";
import type { ReadMail, SeriesThread } from "./read-postings";

type Fates = SeriesFate<SoughtPatch, Sighting>;

export type PostingFate = { series: Fates; posting: Fates["versions"][number] };

function asVersion(thread: SeriesThread): Version<SoughtPatch> {
  const { rootMessageId, kind, author, date } = describePosting(thread);
  const postedAt = date ?? new Date(0);
  const patches = (thread.patches.length > 0 ? thread.patches : [thread.root]).map((mail) => {
    const { name, address } = mail.part?.author ?? mail.from;
    const named = { messageId: mail.messageId, number: partNumber(mail), title: mail.subject.title, postedAt };
    return {
      ...named,
      authorName: name,
      authorAddress: address,
      diffHash: mail.part?.diffHash ?? null,
      paths: mail.part?.paths ?? [],
    };
  });
  return {
    rootMessageId,
    kind,
    sender: author.address,
    postedAt,
    superseded: thread.superseded,
    patches,
    review: null,
    overruled: null,
  };
}

/** The tree's checked-out branch counts as mainline. */
async function sightingsInTree(
  tree: KernelTree,
  versions: Version<SoughtPatch>[],
  diffs: Map<string, string>,
): Promise<Sighting[]> {
  const head = await readHead(tree, "HEAD");
  if (!head) throw new Refusal("invalid_input", `${tree.folder} has no commit.`);
  const postings = versions.map(({ patches }) => patches.filter(({ diffHash }) => diffHash));
  const mailedDiffs: MailedDiffs = async (ids) => new Map(ids.map((id) => [id, diffs.get(id) ?? ""]));
  const search = { sought: new Sought(postings.flat()), mailedDiffs, stage: "mainline" } as const;
  const since = new Date(+(earliest(versions.map(({ postedAt }) => postedAt)) ?? head.at) - COMMITTED_BEFORE_MS);
  const sightings: Sighting[] = [];
  for await (const some of sightCommits(tree, { revisions: [head.hash], since }, search)) sightings.push(...some);
  const committed = new Set(sightings.map(({ about }) => about));
  const open = postings.filter((patches) => patches.some(({ messageId }) => !committed.has(messageId)));
  for await (const { sightings: some } of sightCode(tree, head, open, search))
    sightings.push(...some.filter(({ about }) => !committed.has(about)));
  return sightings;
}

/** Each posting's fate and its series', by the posting's root. `diffs` are needed only with a tree. */
export async function readFates(
  { threads, mails, patchwork }: ReadMail,
  tree: KernelTree | null,
  diffs: Map<string, string>,
): Promise<Map<string, PostingFate>> {
  const allSeries = [...groupBy(threads, ({ seriesId }) => seriesId).values()].map((series) => series.map(asVersion));
  const inTree = tree ? await sightingsInTree(tree, allSeries.flat(), diffs) : [];
  const titles = titlesBySender(threads.filter((thread) => kindOf(thread) === "patches").map(versionFacts));
  const fates = deriveFates(allSeries, [...sightingsInMail(mails, threads, patchwork), ...inTree], titles);
  return new Map(
    fates.flatMap((series, index) =>
      series.versions.map(
        (posting, position) => [allSeries[index]?.[position]?.rootMessageId ?? "", { series, posting }] as const,
      ),
    ),
  );
}
