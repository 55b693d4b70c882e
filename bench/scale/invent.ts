// Seeded, invented data with the shape of the real thing: a few frames in every stack and a long tail of rare ones,
// a third of the bugs duplicates of another, two thirds fixed, and most reports in a few bugs.
import { homeFolder } from "@/lib/subsystem/lookup";
import { SUBSYSTEM_NAMES } from "@/lib/subsystem/subsystem-map";
import { syzbotIdOf, useAfterFreeLog } from "@/lib/testing/crash-logs";
import { mboxText, patchBody, REVIEWER, type TestMail } from "@/lib/testing/mail";
import { newFile } from "@/lib/testing/patches";
import { seededRandom } from "../seeded-random";

export type Size = { bugs: number; reports: number; postings: number };

export type InventedBug = { name: string; subsystem: string; callers: string[]; date: Date; fix: string | null };

const NOUNS = "sock skb inode page queue port ring dev map table route buf ctx work timer req".split(" ");
const VERBS = "read write put get free alloc init flush send recv walk lock update find submit release".split(" ");
const START = Date.UTC(2017, 6);
const SPAN = Date.UTC(2026, 5) - START;
const DAY = 86_400_000;

export class Inventor {
  readonly bugs: InventedBug[] = [];
  private readonly random = seededRandom(1);

  constructor(readonly size: Size) {
    for (let index = 0; index < size.bugs; index++) {
      const original = this.random() < 1 / 3 ? this.bugs.at(-1 - this.below(40)) : undefined;
      const own = Array.from({ length: 8 + this.below(14) }, () => this.functionName());
      this.bugs.push({
        name: `${this.functionName()}_${index.toString(36)}`,
        subsystem: original?.subsystem ?? (SUBSYSTEM_NAMES[this.skewed(SUBSYSTEM_NAMES.length)] as string),
        callers: original
          ? original.callers.map((name, depth) => (this.random() < 0.7 ? name : (own[depth] ?? name)))
          : own,
        date: new Date(START + (SPAN * index) / size.bugs),
        fix: original?.fix ?? (this.random() < 0.6 ? syzbotIdOf(`fix ${index}`) : null),
      });
    }
  }

  /** About 5 kB, as syzbot's reports are. */
  report(bug: InventedBug): string {
    const file = `${homeFolder(bug.subsystem)}${bug.name.split("_")[0]}.c`;
    const hex = (): string =>
      this.below(2 ** 32)
        .toString(16)
        .padStart(8, "0");
    const registers = Array.from(
      { length: 34 },
      (_, row) => `R${row % 16}: ffff8880${hex()} RBX: 00000000${hex()} RCX: ffffc900${hex()}\n`,
    );
    return useAfterFreeLog(bug.name, { file, callers: bug.callers, pid: 1000 + this.below(30_000) }).replace(
      " </TASK>",
      `${registers.join("")} </TASK>`,
    );
  }

  pickBug(): InventedBug {
    return this.bugs[(this.skewed(this.bugs.length) * 7919) % this.bugs.length] as InventedBug;
  }

  *reportLines(): Generator<string> {
    for (let index = 0; index < this.size.reports; index++) {
      const bug = this.bugs[index] ?? this.pickBug();
      const isFirst = index < this.bugs.length;
      const fixCommits =
        isFirst && bug.fix ? [{ hash: bug.fix, date: new Date(+bug.date + (5 + this.below(60)) * DAY) }] : [];
      const date = new Date(+bug.date + (isFirst ? 0 : this.random() * 5 * DAY));
      const line = {
        id: syzbotIdOf(bug.name),
        date,
        subsystems: [bug.subsystem],
        fixCommits,
        causeCommit: isFirst && index % 3 === 0 ? this.causeOf(bug) : undefined,
        report: this.report(bug),
      };
      yield `${JSON.stringify(line)}\n`;
    }
  }

  *mail(): Generator<string> {
    for (let index = 0; index < this.size.postings; index++) {
      const [count, hour] = [1 + this.skewed(6), (-20_000 * index) / this.size.postings];
      const from = `Author ${index % 300} <author${index % 300}@example.org>`;
      const bug = this.pickBug();
      const tag = index % 5 === 0 ? `\n\nReported-by: syzbot+${syzbotIdOf(bug.name)}@syzkaller.appspotmail.com` : "";
      const disclosure = index % 15 === 0 ? `\nAssisted-by: agent:model-${index % 4}` : "";
      const patches = Array.from({ length: count }, (_, part): TestMail => {
        const code = Array.from(
          { length: 3 + this.skewed(80) },
          () => `\t${this.functionName()}(${NOUNS[this.below(16)]});`,
        );
        const diff = newFile(
          `${homeFolder(bug.subsystem)}file${index}_${part}.c`,
          `void ${bug.name}(void)\n{\n${code.join("\n")}\n}`,
        );
        const subject = `[PATCH ${part + 1}/${count}] ${bug.subsystem}: change ${this.functionName()} ${index}`;
        return {
          id: `p${index}-${part}`,
          from,
          hour,
          subject,
          under: part ? [`p${index}-0`] : [],
          body: patchBody(`Change it.${tag}${disclosure}`, diff),
        };
      });
      const replies = Array.from({ length: this.below(7) }, (_, reply): TestMail => {
        const words = Array.from({ length: 10 + this.skewed(300) }, () => NOUNS[this.below(16)]);
        const isLastWord = reply === 2 && index % 2 === 0;
        const mail = { id: `r${index}-${reply}`, subject: `Re: ${patches[0]?.subject}`, under: [`p${index}-0`] };
        return {
          ...mail,
          from: reply % 2 ? from : REVIEWER,
          hour: hour + 9 * (reply + 1),
          body: isLastWord ? "Applied, thanks.\n" : `${words.join(" ")}\n`,
        };
      });
      yield mboxText([...patches, ...replies]);
    }
  }

  private causeOf({ name, date }: InventedBug): { hash: string; date: Date } {
    return { hash: syzbotIdOf(`cause ${name}`), date: new Date(+date - (1 + this.below(900)) * DAY) };
  }

  private below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  /** Small numbers are far more common, roughly by Zipf's law. */
  private skewed(limit: number): number {
    return Math.floor((limit + 1) ** this.random()) - 1;
  }

  private functionName(): string {
    const rank = this.skewed(5 * this.size.bugs);
    return `k${Math.floor(rank / 256).toString(36)}_${NOUNS[rank % 16]}_${VERBS[Math.floor(rank / 16) % 16]}`;
  }
}
