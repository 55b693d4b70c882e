import { patchBody, sampleDiff, type TestMail } from "./mail";

export const MAINTAINER = "Max Maintainer <max@example.org>";
export const ADA = "Ada Author <ada@example.org>";

export const PATCH_TITLES = [
  "widget: free the buffer on close",
  "widget: add a cache of names",
  "gadget: count lost frames too",
];

/** A patch with a diff of its own, which is the same for the same title. */
export function patchMail(
  id: string,
  prefix: string,
  title: string,
  more: Partial<TestMail> = {},
  message?: string,
): TestMail {
  const body = patchBody(message, sampleDiff(undefined, `${title.replace(/\W+/g, "_")}();`));
  return { id, subject: `[${prefix}] ${title}`, body, ...more };
}

/** A cover letter with the id `name`, and its patches as `name1`, `name2`... */
export function seriesMail(name: string, version = 1, titles = PATCH_TITLES, hour = 0): TestMail[] {
  const prefix = (number: number): string => `PATCH v${version} ${number}/${titles.length}`;
  return [
    { id: name, subject: `[${prefix(0)}] widget: fixes`, hour },
    ...titles.map((title, index) =>
      patchMail(`${name}${index + 1}`, prefix(index + 1), title, { under: [name], hour }),
    ),
  ];
}

export function replyMail(id: string, to: string, body: string, hour = 24, from = MAINTAINER): TestMail {
  return { id, subject: "Re: [PATCH] it", under: [to], body, hour, from };
}

/** As `git request-pull` writes it. */
export function pullRequestMail(id: string, titles: string[], hour = 72): TestMail {
  const shortlog = `Ada Author (${titles.length}):\n${titles.map((title) => `      ${title}\n`).join("")}`;
  const body = `The following changes since commit 0123456789ab:\n\nare available in the Git repository at:\n\n${"-".repeat(64)}\n${shortlog}\n net/widget/core.c | 2 +-\n`;
  return { id, subject: "[GIT PULL] widget fixes", from: MAINTAINER, hour, body };
}
