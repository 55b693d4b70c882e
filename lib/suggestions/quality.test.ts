import { expect, it } from "vitest";
import { STORIES, type Story } from "@/lib/testing/bug-stories";
import { driverBug, UNRELATED_BUGS } from "@/lib/testing/similar-crashes";
import { pastedSpecimen } from "./pasted";
import { profileOf } from "./profile";
import { reasonsBetween } from "./prose-reasons";
import { rank } from "./rank";
import { Replay } from "./replay";
import { canBeRivals } from "./rivalry";
import { specimenOf, writtenSpecimen } from "./specimen";

// Fails when a change to the features, the parser or the trees makes the ranker worse at what it is for.

type Part = keyof Story;

function specimen(story: Story, part: Part, isDated = true) {
  const { title, text, diff } = story[part];
  const date = isDated ? new Date(story[part].date) : null;
  if (part === "crash" || part === "duplicate") return specimenOf({ title, date, log: text });
  return writtenSpecimen(diff ? "patch" : "words", { title, date, text, diff });
}

/** For each story, the probability of its own `known` part, and the highest of any other story's. */
function probabilities(asked: Part, known: Part, isDated: boolean) {
  const replay = new Replay();
  const items = STORIES.map((story) => specimen(story, known));
  for (const item of items) replay.add(profileOf(item));
  return STORIES.map((story, at) => {
    const { query, candidates } = replay.lookUp(profileOf(specimen(story, asked, isDated)), items[0].kind);
    const ranked = rank(query, candidates);
    const best = (isOwn: boolean) => ranked.find(({ bug }) => (bug === at) === isOwn)?.probability ?? 0;
    return { own: best(true), other: best(false) };
  });
}

it.each<[Part, Part, boolean, number]>([
  ["duplicate", "crash", true, 0.85],
  ["duplicate", "crash", false, 0.85],
  ["fix", "crash", true, 0.7],
  ["rival", "crash", true, 0.5],
  ["words", "crash", true, 0.5],
  ["words", "crash", false, 0.3],
  ["crash", "fix", true, 0.5],
  ["rival", "fix", true, 0.6],
  ["rival", "fix", false, 0.4],
  ["fix", "words", true, 0.3],
])(
  "a %s finds its own %s (dated: %s), far ahead of those that only share USB plumbing",
  (asked, known, isDated, least) => {
    const found = probabilities(asked, known, isDated);
    expect(Math.min(...found.map(({ own }) => own))).toBeGreaterThan(least);
    // These crashes differ in little but their drivers' names, and come from one kernel within two weeks.
    expect(Math.max(...found.map(({ other }) => other))).toBeLessThan(asked === "duplicate" ? 0.5 : 0.15);
  },
);

it.each<[Part, Part, number]>([
  ["crash", "fix", 0.3],
  ["fix", "rival", 0.6],
])("for a %s, another patch to its file in the same week stays well behind the %s", (known, right, margin) => {
  const own = (asked: Part) => probabilities(asked, known, true).map(({ own }) => own);
  expect(Math.min(...own(right)) - Math.max(...own("bystander"))).toBeGreaterThan(margin);
});

it("queues the true pairs, and no others, among drivers whose crashes look alike", () => {
  const pairs = ["wombat", "numbat", "bilby"].flatMap((driver, at) =>
    ["read", "poll"].map((operation, day) => driverBug(driver, operation, `2025-0${4 * at + 1}-0${day + 1}`)),
  );
  const replay = new Replay();
  const queued = [...UNRELATED_BUGS, ...pairs].flatMap(({ title, date, report }, at) => {
    const profile = profileOf(specimenOf({ title, date: new Date(date), log: report }));
    const { query, candidates } = replay.lookUp(profile, "crash");
    const likely = rank(query, candidates).filter(({ probability }) => probability >= 0.2);
    replay.add(profile);
    return likely.map(({ bug }) => `${at}-${bug}`);
  });
  expect(queued.join(" ")).toBe("7-6 9-8 11-10");
});

const [story] = STORIES;

it("gives reasons that a person can check", () => {
  const reasons = (a: Part, b: Part) => reasonsBetween(specimen(story, a), specimen(story, b)).map(({ text }) => text);
  expect(reasons("crash", "fix")).toEqual(
    expect.arrayContaining([
      "it changes wombat_disconnect, in the free stack",
      "posted 4 days after the bug was first seen",
    ]),
  );
  expect(reasons("rival", "fix").slice(0, 3)).toEqual([
    "the same Fixes: commit, 1111abc",
    "both change wombat_disconnect",
    "their hunks overlap",
  ]);
  expect(reasons("words", "crash")).toContain("it names wombat_read, from the report");
});

it("does not see who found or wrote a patch", () => {
  const credited = `${story.fix.text}\nReported-by: syzbot+12@example.org\nSigned-off-by: Ada <ada@example.org>\nLink: https://example.org/1`;
  const profile = (text: string) => profileOf(writtenSpecimen("patch", { text, diff: story.fix.diff }));
  expect(profile(credited)).toEqual(profile(story.fix.text));
});

it("reads a pasted mail, a bare diff and a description", () => {
  const mail = `Received: by example.org\nSubject: [PATCH v2] ${story.fix.title}\n\n${story.fix.text}\n---\n${story.fix.diff}`;
  expect(pastedSpecimen(mail, null)).toMatchObject({ kind: "patch", title: story.fix.title, files: { length: 1 } });
  expect(pastedSpecimen(story.fix.diff!, null)).toMatchObject({ kind: "patch", title: "" });
  expect(pastedSpecimen("It hangs\non resume", null)).toMatchObject({
    kind: "words",
    title: "It hangs",
    context: "on resume",
  });
});

it("takes no repost, joint work or follow-up for a rival", () => {
  const ada = { ...story.fix, authorName: "Ada Author", authorAddress: "ada@example.org" };
  const bo = { ...story.rival, authorName: "Bo Builder", authorAddress: "bo@example.org" };
  expect(canBeRivals(ada, bo)).toBe(true);
  expect(canBeRivals(bo, { ...ada, text: bo.text })).toBe(false);
  expect(canBeRivals(ada, { ...ada, authorName: "Author, Ada", authorAddress: "ada@work.example" })).toBe(false);
  expect(canBeRivals(ada, { ...bo, text: "Co-developed-by: Ada Author <ada@example.org>" })).toBe(false);
  expect(canBeRivals(ada, { ...bo, text: `Fixes: 0123456789ab ("${ada.title}")` })).toBe(false);
});
