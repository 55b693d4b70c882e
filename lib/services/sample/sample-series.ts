import { hunk } from "@/lib/series/hunk";
import type { SeriesState } from "@/lib/series/state";
import type { SampleBugName } from "./sample-crashes";

// Every patch, reply and figure here is made up.

export type SampleSeries = {
  bug: SampleBugName;
  title: string;
  message: string;
  diff: string;
  daysAgo: number;
  generation: { minutes: number; model?: string; inputTokens?: number; outputTokens?: number; money?: string };
  /** Crashes in ten runs with the patch, where ten of ten crashed without it. */
  crashes?: number;
  review?: { reply: string; outcome: SeriesState; minutes: number; afterDays: number };
  /** What an AI reviewer claimed, and what checking it showed. */
  claims?: { text: string; verdict?: "confirmed" | "false" }[];
};

const MODEL = "invented-model";

export const SAMPLE_SERIES: SampleSeries[] = [
  {
    bug: "beacon",
    title: "lantern: skip a dead peer in lantern_peer_touch()",
    message: "The beacon can run after its peer is gone. Return early in that case.",
    diff: hunk(
      "net/lantern/peer.c",
      149,
      " {\n+\tif (!peer || peer->dead)\n+\t\treturn;\n+\n \tpeer->last_heard = jiffies;\n }",
      "void lantern_peer_touch(struct lantern_peer *peer)",
    ),
    daysAgo: 9,
    generation: { minutes: 4, model: MODEL, inputTokens: 182_000, outputTokens: 6400, money: "0.64" },
    crashes: 3,
    review: {
      reply:
        "peer->dead is read from the freed object, so this only narrows the window.\nThe work has to be cancelled before the peer is freed.",
      outcome: "changes_requested",
      minutes: 45,
      afterDays: 3,
    },
    claims: [
      { text: "peer->dead is read after the peer may have been freed.", verdict: "confirmed" },
      { text: "last_heard overflows on 32-bit machines and breaks the time-out.", verdict: "false" },
    ],
  },
  {
    bug: "beacon",
    title: "lantern: cancel the beacon before freeing its peer",
    message:
      "The beacon work re-arms itself, and nothing stops it when the socket closes.\nCancel it and wait for it before the peer is freed.",
    diff: hunk(
      "net/lantern/peer.c",
      93,
      " {\n+\tcancel_delayed_work_sync(&peer->beacon);\n \tskb_queue_purge(&peer->queue);\n \tkfree(peer);\n }",
      "void lantern_peer_destroy(struct lantern_peer *peer)",
    ),
    daysAgo: 2,
    generation: { minutes: 11, model: MODEL, inputTokens: 431_000, outputTokens: 15_200, money: "1.52" },
    crashes: 0,
    claims: [{ text: "Waiting for the work under the socket lock may deadlock." }],
  },
  {
    bug: "extent",
    title: "cairn: check the extent count against the block size",
    message: "A crafted image can claim more extents than one block holds.",
    diff: hunk(
      "fs/cairn/super.c",
      296,
      " \tcount = le16_to_cpu(disk->extent_count);\n+\tif (count > sb->s_blocksize / sizeof(struct cairn_extent))\n+\t\treturn -EUCLEAN;\n \tsbi->extent_count = count;",
      "static int cairn_fill_super(struct super_block *sb, struct fs_context *fc)",
    ),
    daysAgo: 36,
    generation: { minutes: 90 },
    crashes: 0,
    review: { reply: "Applied, thanks.", outcome: "accepted", minutes: 20, afterDays: 5 },
  },
  {
    bug: "urbAgain",
    title: "usb: kiln: drop the warning about the status endpoint",
    message: "The warning fires under fuzzing and is not needed.",
    diff: hunk(
      "drivers/usb/misc/kiln.c",
      116,
      " {\n-\tWARN_ON(usb_pipe_type_check(kiln->udev, kiln->status_pipe));\n \treturn usb_submit_urb(kiln->status_urb, GFP_KERNEL);\n }",
      "static int kiln_submit_status(struct kiln *kiln)",
    ),
    daysAgo: 4,
    generation: { minutes: 2, model: MODEL, inputTokens: 74_000, outputTokens: 1900, money: "0.25" },
    crashes: 0,
    review: {
      reply: "That hides the report and keeps the bug. The second interface setting\nis never checked in probe.",
      outcome: "rejected",
      minutes: 25,
      afterDays: 1,
    },
  },
];

const AUTHOR = "Sample Author <author@sample.invalid>";

export const SAMPLE_DOMAIN = "sample.invalid";

export const sampleMessageId = (index: number): string => `oopsdesk-sample-${index + 1}@${SAMPLE_DOMAIN}`;

export function sampleMailbox(dateOf: (daysAgo: number) => Date): string {
  const mail = (from: string, subject: string, daysAgo: number, ids: string, body: string): string =>
    `From sample Thu Jan  1 00:00:00 1970\nFrom: ${from}\nSubject: ${subject}\nDate: ${dateOf(daysAgo).toUTCString()}\n${ids}\n\n${body}\n\n`;
  return SAMPLE_SERIES.map(({ title, message, diff, daysAgo, generation, review }, index) => {
    const id = sampleMessageId(index);
    const trailers = `${generation.model ? "Assisted-by: LLM\n" : ""}Signed-off-by: ${AUTHOR}`;
    const patch = mail(
      AUTHOR,
      `[PATCH] ${title}`,
      daysAgo,
      `Message-ID: <${id}>`,
      `${message}\n\n${trailers}\n---\n${diff}`,
    );
    if (!review) return patch;
    const threading = `Message-ID: <reply-${id}>\nIn-Reply-To: <${id}>`;
    return (
      patch +
      mail(
        "Sample Reviewer <reviewer@sample.invalid>",
        `Re: [PATCH] ${title}`,
        daysAgo - review.afterDays,
        threading,
        review.reply,
      )
    );
  }).join("");
}
