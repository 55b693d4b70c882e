import { OrderedThread } from "@/lib/ordered-thread";
import type { Profile } from "@/lib/similarity/profile";
import { decodeProfile } from "@/lib/similarity/profile-bytes";
import type { ReportLine } from "@/lib/sources/report-lines";

type Profiled = { line: ReportLine; profile: Profile };

const LINES_AHEAD = 32;

/** Each line with its profile, in order. Parsing is half of a replay's work, so a second thread does it ahead. */
export async function* withProfiles(lines: AsyncIterable<ReportLine>): AsyncGenerator<Profiled> {
  const thread = new OrderedThread<ReportLine, Uint8Array>("profiles");
  const sent: ReportLine[] = [];
  const oldest = async (): Promise<Profiled> => ({
    line: sent.shift() as ReportLine,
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
