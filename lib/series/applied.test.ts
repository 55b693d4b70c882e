import { expect, it } from "vitest";
import { readAppliedNotice } from "./applied";

const read = (body: string, address = "max@example.org", subject = "Re: [PATCH] t") =>
  readAppliedNotice({ from: { name: "", address }, subject, body });

it.each([
  "Applied, thanks!",
  "Hi Ada,\nApplied to widget-next.",
  "Applied to\n\n   https://git.example.org/widget.git for-next\n\nThanks!",
  "Thanks Ada! Queued for 7.1.",
  "Looks fine to me, applied thanks.",
  "Series applied.",
  "Both applied to for-linus",
  "2 patch(es) applied to next branch of widget.git, thanks.",
  "I’ve now pushed this to my for-next branch.",
  "This has been merged into widget/fixes.",
  "Added to widget/for-next.",
  "Added, thank you.",
  "Pulled, thanks.",
  "I've applied the series to my review branch:\nhttps://git.example.org/log/?h=review",
  "These are in widget-next now.",
  "Applied v3 to the fixes branch.",
  "Thanks, applied as 7.2 material.",
  "Pushed to drm-misc-next.",
  "Reviewed-by: Max <max@example.org>\nApplied and pushed out",
  "Applied on top of the other fixes, thanks.",
  "All now queued up, thanks.",
  "Queued for this cycle.",
  "The patch\n\n   widget: fix\n\nhas been applied to the widget tree at",
])("hears a merge in: %s", (body) => expect(read(body)).toMatchObject({ partly: false }));

it.each([
  "> Applied, thanks!\n\nWhere?",
  "Has this been applied?",
  "With this patch applied, the crash is gone.",
  "I applied this series on top of my tree and it fails.",
  "Applied patch drivers/widget/Kconfig cleanly.",
  "If nobody objects, applied to next tomorrow.",
  "The limit is\napplied to every queue.",
  "This will be applied after the merge window.",
  "Applied on top of v7.1 it oopses at boot.",
  "Not applied, it breaks the build.",
  "Queued packets are dropped here.",
  "Added.",
  "I added a lock for the writes to the rx queue.",
  "Frames are read, pushed into the stack and freed.",
  "It is applied to every packet that arrives.",
  "The lock is dropped, queued for later use.",
])("hears none in: %s", (body) => expect(read(body)).toBeNull());

it("tells when only a part was taken", () => {
  expect(read("Applied, thanks!", undefined, "Re: (subset) [PATCH 0/9] t")?.partly).toBe(true);
  expect(read("Applied 1-3 to widget-next.")?.partly).toBe(true);
});

it("believes a merge bot, and no test bot", () => {
  const body = "Hello:\n\nThis series was applied to widgets/next.git (main)\nby Max <max@example.org>:";
  expect(read(body, "patchwork-bot+widgets@example.org")).not.toBeNull();
  expect(read(body, "ci-bot@example.org")).toBeNull();
});
