// Prices each reviewed posting from the mail sent before it, and compares with the review that it then got.
// Usage: npx tsx bench/review-price.ts MAILBOX...
import { printTable, printText } from "@/lib/cli/output";
import { readThreads } from "@/lib/cli/read-postings";
import { formatShare, median, sum } from "@/lib/cost/statistics";
import { nearestPrecedents, type Precedent, type Price, priceFrom, SETTLING_DAYS } from "@/lib/desk-check/price";
import { describePosting, isByAuthor } from "@/lib/series/posting";

type Outcome = Price & { actual: number };

const DAY = 86_400_000;

const { threads } = await readThreads(process.argv.slice(2));
const postings = threads.map((thread) => {
  const { insertions, deletions, date } = describePosting(thread);
  const reviews = thread.replies
    .map(({ mail }) => mail)
    .filter((mail) => !mail.isBot && !isByAuthor(mail, thread, (address) => address));
  const wordsBefore = (time: number): number =>
    sum(reviews.map((mail) => ((mail.sentAt ?? 0) < time ? mail.unquotedWords : 0)));
  return { lines: insertions + deletions, seriesId: thread.seriesId, postedAt: date?.getTime() ?? 0, wordsBefore };
});

function historyAt(time: number): (Precedent & { effort: number })[] {
  return postings
    .filter(({ postedAt }) => postedAt <= time - SETTLING_DAYS * DAY)
    .map((posting) => ({ ...posting, effort: posting.wordsBefore(time) }))
    .filter(({ effort }) => effort > 0);
}

const reviewed = postings.filter(({ wordsBefore }) => wordsBefore(Number.POSITIVE_INFINITY) > 0);
const cases = reviewed.flatMap((posting) => {
  const history = historyAt(posting.postedAt).filter(({ seriesId }) => seriesId !== posting.seriesId);
  const bases = [nearestPrecedents(posting.lines, history), history];
  const prices = bases.flatMap((basis) => priceFrom(basis.map(({ effort }) => effort)) ?? []);
  const actual = posting.wordsBefore(Number.POSITIVE_INFINITY);
  return prices.length === bases.length ? [prices.map((price): Outcome => ({ ...price, actual }))] : [];
});

const mean = (values: number[]): number => sum(values) / values.length;
const logError = ({ typical, actual }: Outcome): number => Math.abs(Math.log(typical / actual));
const factor = (value: number | null): string => `${(value ?? 0).toFixed(2)}x`;

printText(
  `${postings.length} postings, ${reviewed.length} reviewed, ${cases.length} with enough history. Target: reviewers' words.`,
);
printTable(
  ["method", "mean error", "within 2x", "in likely range", "its width", "in wide range", "its width"],
  ["similar in size", "all history"].map((name, method) => {
    const outcomes = cases.map((methods) => methods[method] as Outcome);
    return [
      name,
      factor(Math.exp(mean(outcomes.map(logError)))),
      formatShare(mean(outcomes.map((outcome) => Number(logError(outcome) <= Math.LN2)))),
      ...(["likely", "wide"] as const).flatMap((range) => [
        formatShare(
          mean(outcomes.map(({ [range]: { low, high }, actual }) => Number(actual >= low && actual <= high))),
        ),
        factor(median(outcomes.map(({ [range]: { low, high } }) => high / low))),
      ]),
    ];
  }),
);
