import { earliest, unique } from "@/lib/collections";
import { insertRows, reserveIds } from "@/lib/db/bulk";
import type { Queryable } from "@/lib/db/client";
import { chooseBug, type PlaceableBug, type Placement } from "@/lib/identity/choose-bug";
import { isOpen } from "@/lib/identity/cluster-status";
import { isOutsideKey } from "@/lib/identity/match-keys";
import { type BugTitle, numberedTitle } from "@/lib/identity/title";
import { siblingCircleIds } from "@/lib/services/access/circles";
import type { Absorption } from "./absorb-bug";
import type { Realm } from "./refresh";

function titled<Bug extends PlaceableBug>(bugs: Bug[], placement: TitledPlacement): Bug | undefined {
  const { title, sequence } = placement.title;
  // A title that comes with its number names one bug exactly.
  return sequence > 1 ? bugs.find((bug) => bug.title === title) : chooseBug(bugs, placement);
}

export type TitledPlacement = Placement & { title: BugTitle };

/** Finds or starts the bugs of reports that have no outside id, for one transaction. */
export class BugPlacer {
  private readonly started: PlaceableBug[] = [];
  /** Bugs that a person has told apart from another. */
  private keptApart = new Set<number>();

  private constructor(
    private readonly tx: Queryable,
    private readonly realm: Realm,
    readonly known: PlaceableBug[] = [],
    /** Bugs of other circles, for a report that joins none of the known. */
    private readonly beyond: PlaceableBug[] = [],
  ) {}

  /**
   * A report that `isArriving` may also join a private bug, or the next crash would give that bug away: any, if it is
   * the team's, and if it is private, one of its own importer's. A stored report never changes its readers.
   */
  static async load(
    tx: Queryable,
    placements: TitledPlacement[],
    { isSample, circleId }: Realm,
    { isArriving = false } = {},
  ): Promise<BugPlacer> {
    if (placements.length === 0) return new BugPlacer(tx, { isSample, circleId });
    const reached = isArriving
      ? circleId === null
        ? undefined
        : { in: await siblingCircleIds(tx, circleId) }
      : circleId;
    const keys = unique(placements.flatMap((placement) => placement.matchKeys));
    const bugs = await tx.bug.findMany({
      where: { isSample, circleId: reached, matchKeys: { hasSome: keys } },
      include: {
        cluster: { select: { status: true, closedAt: true } },
        outsideIds: { select: { id: true } },
        decisions: {
          where: { decision: { undoneBy: null, kind: { in: ["different", "split"] } } },
          select: { decisionId: true },
        },
      },
    });
    const known = bugs.map(({ cluster, outsideIds, decisions, ...bug }) => ({
      ...bug,
      // By its source's date, or a report placed in it too early would hold itself there.
      firstSeenAt: bug.statedFirstSeenAt ?? bug.firstSeenAt,
      isOpen: isOpen(cluster.status),
      closedAt: cluster.closedAt,
      hasOutsideId: outsideIds.length > 0,
    }));
    const own = known.filter((bug) => bug.circleId === circleId);
    const beyond = known.filter((bug) => bug.circleId !== circleId);
    const placer = new BugPlacer(tx, { isSample, circleId }, own, beyond);
    placer.keptApart = new Set(bugs.filter((bug) => bug.decisions.length > 0).map((bug) => bug.id));
    return placer;
  }

  /** The bug that this report would join, if any. */
  find(placement: TitledPlacement): PlaceableBug | undefined {
    return titled(this.known, placement) ?? titled(this.beyond, placement);
  }

  async place(placement: TitledPlacement): Promise<number> {
    const { matchKeys, seenAt } = placement;
    const bug = this.find(placement) ?? (await this.start(placement));
    bug.matchKeys = unique([...bug.matchKeys, ...matchKeys.filter((key) => !isOutsideKey(key))]);
    if (!bug.hasOutsideId) bug.firstSeenAt = earliest([bug.firstSeenAt, seenAt]) ?? seenAt;
    return bug.id;
  }

  /**
   * A report that has the titles of several open bugs shows them to be one: had it come first, there would be only one.
   * Call it before `place`, and carry the result out after the reports are stored. Outside bugs stay apart.
   */
  bridge(placement: TitledPlacement): Absorption[] {
    const { matchKeys } = placement;
    if (matchKeys.length < 2) return [];
    const joinable = this.known.filter(
      (bug) =>
        bug.isOpen &&
        bug.matchKeys.some((key) => matchKeys.includes(key)) &&
        !this.keptApart.has(bug.id) &&
        titled([bug], placement),
    );
    const outside = joinable.filter((bug) => bug.hasOutsideId);
    const into =
      titled(outside, placement) ?? joinable.toSorted((a, b) => +a.firstSeenAt - +b.firstSeenAt || a.id - b.id)[0];
    if (!into || !this.find(placement)?.isOpen) return [];
    const absorbed = joinable.filter((bug) => bug !== into && !bug.hasOutsideId && bug.baseTitle !== into.baseTitle);
    for (const bug of absorbed) {
      into.matchKeys = unique([...into.matchKeys, ...bug.matchKeys.filter((key) => !isOutsideKey(key))]);
      this.known.splice(this.known.indexOf(bug), 1);
    }
    return absorbed.map(({ id }) => ({ id, intoId: into.id }));
  }

  /** Writes the bugs that `place` started. Their clusters are left to `refreshBugs`. */
  async save(): Promise<void> {
    const rows = this.started.splice(0).map(({ id, title, baseTitle, sequence }) => {
      return { id, clusterId: id, title, baseTitle, sequence, ...this.realm };
    });
    await insertRows(this.tx, "Bug", rows);
  }

  private async start({ title, matchKeys, seenAt }: TitledPlacement): Promise<PlaceableBug> {
    const [id] = (await reserveIds(this.tx, "Bug", 1)) as [number];
    const lastSequence = this.known
      .filter((bug) => bug.baseTitle === title.baseTitle && bug.matchKeys.some((key) => matchKeys.includes(key)))
      .reduce((last, bug) => Math.max(last, bug.sequence), 0);
    const numbered = title.sequence > 1 ? title : numberedTitle(title.baseTitle, lastSequence + 1);
    const bug = { id, ...numbered, matchKeys, firstSeenAt: seenAt, isOpen: true, closedAt: null, hasOutsideId: false };
    this.known.push(bug);
    this.started.push(bug);
    return bug;
  }
}
