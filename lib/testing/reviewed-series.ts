import type { TestMail } from "./mail";

const SASHIKO_SENDER = "sashiko-bot@kernel.org";

/** A cover letter `ID-0` and patches `ID-1` and up. */
export function seriesMails(id: string, title: string, patchCount: number): TestMail[] {
  return Array.from({ length: patchCount + 1 }, (_, number) => ({
    id: `${id}-${number}`,
    subject: `[PATCH ${number}/${patchCount}] ${number === 0 ? title : `${title}, step ${number}`}`,
    under: number === 0 ? [] : [`${id}-0`],
  }));
}

/** Sashiko's reply to a patch. Each claim reads like "[High] The lock leaks." */
export function sashikoMail(patchId: string, claims: string[]): TestMail {
  const list = claims.map((claim) => `- ${claim}`).join("\n");
  return {
    id: `sashiko-${patchId}`,
    subject: "Re: [PATCH] the patch",
    from: SASHIKO_SENDER,
    under: [patchId],
    hour: 1,
    body: `The review found ${claims.length} potential issue(s):\n${list}\n--\n\n> +\tkfree(widget);\n`,
  };
}
