import { OrderedThread } from "@/lib/ordered-thread";
import type { MatchLine, ReportLine } from "@/lib/sources/report-lines";
import type { Profile } from "@/lib/suggestions/profile";
import { decodeProfile } from "@/lib/suggestions/profile-bytes";

type Profiled<Line> = { line: Line; profile: Profile };

const LINES_AHEAD = 32;

/** Each line with its profile, in order. Parsing is half of a replay's work, so a second thread does it ahead. */
export async function* withProfiles<Line extends ReportLine | MatchLine>(
  lines: AsyncIterable<Line>,
): AsyncGenerator<Profiled<Line>> {
  const thread = new OrderedThread<Line, Uint8Array>("profiles");
  const sent: Line[] = [];
  const oldest = async (): Promise<Profiled<Line>> => ({
    line: sent.shift() as Line,
    profile: decodeProfile(await thread.answer()),
  });
  try {
    for await (const line of lines) {
      thread.ask(line);
      if (sent.push(line) > LINES_AHEAD) yield await oldest();
    }
    while (sent.length > 0) yield await oldest();
  } finally {
    await thread.stop();
  }
}
