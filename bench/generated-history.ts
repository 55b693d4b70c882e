import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { Readable } from "node:stream";

// An invented history of the kernel's shape: 21 years, 5,000 authors, a release every 14,000 commits, merges, and
// messages of about 600 bytes. Each commit is a function of its number.

export const COMMITS = 1_400_000;

const FILES = 4096;
const SECONDS_APART = 470;
const START = Date.UTC(2005, 3, 16) / 1000;
const PER_RELEASE = 14_000;
const PER_MERGE = 14;
const PROSE = "The buffer is used after the lock has been dropped, so another CPU can free it in between.\n".repeat(5);

const digest = (number: number): string => createHash("sha1").update(String(number)).digest("hex");
const timeOf = (number: number): number => START + number * SECONDS_APART;
const pathOf = (number: number): string => `drivers/a${number % 16}/b${(number >> 4) % 16}/c${(number >> 8) % 16}.c`;
const titleOf = (number: number): string =>
  `driver${number % FILES}: fix use after free of buffer ${digest(number).slice(0, 10)}`;
const linesOf = (number: number): string[] =>
  [1, 2, 3].map((line) => `\tchecked_call_${line}(device, 0x${digest(number).slice(0, 12)});`);

function authorOf(number: number): string {
  const id = Math.floor((Number.parseInt(digest(number).slice(0, 6), 16) / 0x1000000) ** 3 * 5000);
  return `Author${id} Name${id} <author${id}@example.org>`;
}

/** One commit in 30 of the last 300,000 was mailed. */
export function isMailed(number: number): boolean {
  return number > COMMITS - 300_000 && number % 30 === 1;
}

/** In turn, a mailed patch is committed with a link, under the same title, and under a wholly different one. */
export function mailOf(number: number): string {
  const path = pathOf(number);
  const signed = (sign: string, lines: string[]): string => lines.map((line) => `${sign}${line}\n`).join("");
  const title = (number - 1) % 90 === 60 ? `widget: rework what went wrong in case ${number}` : titleOf(number);
  return `From mboxrd@z Thu Jan  1 00:00:00 1970
From: ${authorOf(number)}
Subject: [PATCH] ${title}
Date: ${new Date((timeOf(number) - 5 * 86_400) * 1000).toUTCString()}
Message-ID: <${number}@example.org>

${PROSE}---
diff --git a/${path} b/${path}
--- a/${path}
+++ b/${path}
@@ -1,3 +1,3 @@
${signed("-", linesOf(number - FILES))}${signed("+", linesOf(number))}
`;
}

function commitOf(number: number): string {
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const trailers = [
    ...(number % 170 === 0 ? [`Reported-by: syzbot+${digest(number).slice(0, 20)}@syzkaller.appspotmail.com`] : []),
    `Signed-off-by: ${authorOf(number)}`,
    `Link: https://patch.msgid.link/${(number - 1) % 90 === 0 ? number : `other.${number}`}@example.org`,
  ];
  const who = `${authorOf(number)} ${timeOf(number)} +0000`;
  const merge = number % PER_MERGE === 0 && number <= COMMITS && number > 0 ? `merge :${((number - 3) % 8) + 1}\n` : "";
  const resume = number === COMMITS + 1 ? "from refs/heads/main^0\n" : "";
  const tag =
    number % PER_RELEASE === 0 ? `reset refs/tags/v2.${number / PER_RELEASE}\nfrom :${(number % 8) + 1}\n\n` : "";
  const message = data(`${titleOf(number)}\n\n${PROSE}\n${trailers.join("\n")}\n`);
  const file = `M 100644 inline ${pathOf(number)}\n${data(`${linesOf(number).join("\n")}\n`)}`;
  return `commit refs/heads/main\nmark :${(number % 8) + 1}\nauthor ${who}\ncommitter ${who}\n${message}${resume}${merge}${file}${tag}`;
}

/** Adds the commits with these numbers to the branch `main`. */
export async function generateCommits(folder: string, first: number, last: number): Promise<void> {
  function* stream(): Generator<string> {
    for (let start = first; start <= last; start += 500) {
      yield Array.from({ length: Math.min(500, last - start + 1) }, (_, index) => commitOf(start + index)).join("");
    }
  }
  const git = spawn("git", ["-C", folder, "-c", "pack.compression=1", "fast-import", "--quiet"], {
    stdio: ["pipe", "inherit", "inherit"],
  });
  Readable.from(stream()).pipe(git.stdin);
  const [status] = await once(git, "close");
  if (status !== 0) throw new Error("git fast-import failed.");
}
