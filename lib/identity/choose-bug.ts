import { DAY_MS } from "@/lib/text/dates";
import { kernelBranchedAfter } from "./kernel-age";
import { isOutsideKey } from "./match-keys";

export type PlaceableBug = {
  id: number;
  title: string;
  baseTitle: string;
  sequence: number;
  matchKeys: string[];
  firstSeenAt: Date;
  isOpen: boolean;
  closedAt: Date | null;
  hasOutsideId: boolean;
};

export type Placement = {
  matchKeys: string[];
  seenAt: Date;
  /** Set when `seenAt` is only the day of the import. */
  undated?: { kernelVersion: string | null };
};

/** The bug that a report with no outside id joins, or undefined when it starts a new one. */
export function chooseBug<Bug extends PlaceableBug>(bugs: Bug[], placement: Placement): Bug | undefined {
  const { matchKeys, undated } = placement;
  const branchedAt = undated && kernelBranchedAfter(undated.kernelVersion);
  const seenAt = branchedAt && branchedAt < placement.seenAt ? branchedAt : placement.seenAt;
  const hasOwnTitle = (bug: Bug): number => Number(bug.baseTitle === matchKeys[0]);
  // Many fix dates have no time of day, so a bug counts as open for all of its closing day.
  const closedLater = (bug: Bug): boolean =>
    bug.closedAt !== null && +seenAt < +bug.closedAt + (+bug.closedAt % DAY_MS === 0 ? DAY_MS : 0);
  const latestFirst = bugs
    .filter((bug) => bug.matchKeys.some((key) => matchKeys.includes(key) && (bug.hasOutsideId || !isOutsideKey(key))))
    .sort(
      (a, b) =>
        hasOwnTitle(b) - hasOwnTitle(a) ||
        +b.firstSeenAt - +a.firstSeenAt ||
        b.sequence - a.sequence ||
        a.title.localeCompare(b.title, "en"),
    );
  return (
    latestFirst.find((bug) => bug.firstSeenAt <= seenAt && (bug.isOpen || closedLater(bug))) ??
    // A report from before a bug was closed cannot be its return.
    latestFirst.findLast((bug) => !bug.isOpen && closedLater(bug)) ??
    latestFirst.find((bug) => bug.isOpen) ??
    // Without a date, only a kernel that is newer than the closing shows that the bug came back.
    latestFirst.find((bug) => undated && (!branchedAt || bug.closedAt === null))
  );
}
