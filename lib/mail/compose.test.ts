import { expect, it } from "vitest";
import { draftAsEml, draftAsMailto, draftAsText, draftReply } from "./compose";
import { madeUpId, parseMessage } from "./message";

const original = {
  messageId: "patch@example.org",
  references: ["cover@example.org"],
  from: { name: "Jörg, the author", address: "j@example.org" },
  to: [{ name: "", address: "list@example.org" }],
  cc: [{ name: "Again", address: "j@example.org" }],
  subject: `[PATCH] größer ${"word ".repeat(30)}end`,
};
const readBack = (eml: string) => parseMessage(Buffer.from(`From: me@example.org\r\n${eml}`));

it("drafts a reply that a mail program reads back into the same thread", async () => {
  const eml = draftAsEml(draftReply(original, "Grüße"));
  expect(await readBack(eml)).toMatchObject({
    to: [original.from],
    cc: original.to,
    subject: `Re: ${original.subject}`,
    inReplyTo: "patch@example.org",
    references: ["cover@example.org", "patch@example.org"],
    body: "Grüße\n",
  });
  expect(eml.split("\r\n").filter((line) => line.length > 78)).toEqual([]);
});

it("does not list the author under Cc as well", () => {
  expect(draftReply(original, "Text").cc).toEqual(original.to);
});

it("lets no text from the original start another header", () => {
  const bcc = "\r\nBcc: spy@example.org";
  const draft = draftReply(
    {
      ...original,
      subject: `Hi${bcc}`,
      messageId: `a@b>${bcc}`,
      from: { name: `A"${bcc}`, address: "a@example.org" },
      cc: [{ name: "", address: `b@c${bcc}` }],
    },
    "Text",
  );
  for (const text of [draftAsText(draft), draftAsEml(draft)]) expect(text).not.toMatch(/^Bcc/m);
  expect([...new URL(draftAsMailto(draft)).searchParams.keys()]).toEqual(["cc", "subject", "References", "body"]);
});

it("does not thread under an id that was made up for a patch file", () => {
  expect(draftAsText(draftReply({ ...original, messageId: madeUpId("x") }, "Text"))).not.toContain("In-Reply-To");
});

it("keeps a line too long for plain mail", async () => {
  const body = `${"x".repeat(2000)}\n`;
  expect((await readBack(draftAsEml(draftReply(original, body)))).body).toBe(body);
});
