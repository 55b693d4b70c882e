import fc from "fast-check";
import { expect, test } from "vitest";
import { emptyDatabase, importFiles, testDatabase } from "@/lib/testing/database";
import { mboxText, REVIEWER, type TestMail } from "@/lib/testing/mail";
import { threadPendingMail } from "./pending-mail";

const db = testDatabase();
const importMail = (mails: TestMail[]) => importFiles(db, { mbox: mboxText(mails) });

const POSTED: TestMail[] = [
  { id: "c", subject: "[PATCH 0/2] widgets" },
  { id: "p1", subject: "[PATCH 1/2] one", under: ["c"] },
  { id: "p2", subject: "[PATCH 2/2] two", under: ["c"] },
  { id: "question", subject: "How do widgets close?", body: "I wonder.\n" },
];
const SAID = [
  {},
  { from: "Ada Author <ada@example.org>" },
  { body: `Reviewed-by: ${REVIEWER}\n` },
  { body: "Applied, thanks!\n" },
  { body: "Applied patch 2, thanks!\n" },
];

const reply = fc.record({
  under: fc.array(fc.nat(11), { minLength: 1, maxLength: 2 }),
  said: fc.constantFrom(...SAID),
  hour: fc.integer({ min: 1, max: 9 }),
});

/** Replies may also name later ones, and some that never come. */
function mailOf(replies): TestMail[] {
  const idAt = (index: number) => POSTED[index]?.id ?? `r${index - POSTED.length}`;
  return replies.map(({ under, said, hour }, index) => {
    return { id: `r${index}`, subject: "Re: widgets", under: under.map(idAt), hour, ...said };
  });
}

const derived = () =>
  Promise.all([
    db.posting.findMany({ orderBy: { id: "asc" } }),
    db.message.findMany({ omit: { raw: true }, orderBy: { id: "asc" } }),
    db.sighting.findMany({ orderBy: { id: "asc" } }),
    db.event.findMany({ where: { mailId: { not: null } }, orderBy: { id: "asc" } }),
  ]);

test("replies that are placed as they arrive give what threading everything again gives", async () => {
  const property = fc.asyncProperty(fc.array(reply, { minLength: 7, maxLength: 7 }), async (replies) => {
    await emptyDatabase(db);
    const mail = mailOf(replies);
    for (const batch of [POSTED, mail.slice(0, 3), mail.slice(3, 4), mail.slice(4)]) await importMail(batch);
    const placed = await derived();
    await db.message.updateMany({ data: { pending: true } });
    await threadPendingMail(db);
    expect(placed).toEqual(await derived());
  });
  await fc.assert(property, { seed: 3, numRuns: 12 });
});

test("one more reply does not read the others of its thread", async () => {
  const answer = (id: string, under: string): TestMail => ({ id, subject: "Re: one", under: [under], hour: 2 });
  await importMail([...POSTED, answer("a", "p1"), answer("b", "a")]);
  // Threading would fail on these.
  await db.message.updateMany({ where: { role: "reply" }, data: { summary: { approves: false } } });
  await importMail([answer("last", "b")]);
  expect(await db.series.findMany()).toMatchObject([{ replyCount: 3 }]);
  expect(await db.message.findFirst({ orderBy: { id: "desc" } })).toMatchObject({ role: "reply", patchNumber: 1 });
});
