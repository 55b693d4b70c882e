import { describe, expect, it } from "vitest";
import { isBot } from "./bots";
import { isMadeUpId, parseMessage } from "./message";
import { countWords, unquotedText } from "./quotes";

const parse = (headers: string, body = "Hello\n") => parseMessage(Buffer.from(`${headers}\n\n${body}`, "latin1"));
const FROM = "From: Ada <Ada@Example.org>";

describe("parseMessage", () => {
  it("decodes encoded words, folded headers, quoted-printable and Latin-1", async () => {
    const message = await parse(
      "From: =?ISO-8859-1?Q?J=F6rg?= <j@example.org>\nSubject: [PATCH] one\n two\nMessage-Id: <a@b>\n" +
        "List-Id: Widgets <widgets.example.org>\nContent-Type: text/plain; charset=iso-8859-1\n" +
        "Content-Transfer-Encoding: quoted-printable",
      "gr=FC=\r\nn =3D 1\r\n",
    );
    expect(message).toMatchObject({
      messageId: "a@b",
      from: { name: "Jörg", address: "j@example.org" },
      subject: "[PATCH] one two",
      body: "grün = 1\n",
      listId: "widgets.example.org",
    });
  });

  it.each([
    ["X-Original-From: Ada <ada@example.org>", "Ada via B4 Relay <devnull+ada.example.org@relay.example>"],
    ["Reply-To: Ada <ada@example.org>", "Ada via Widgets <widgets@lists.example>"],
  ])("finds the sender behind a relay in %s", async (header, from) => {
    expect((await parse(`From: ${from}\n${header}`)).from).toEqual({ name: "Ada", address: "ada@example.org" });
  });

  it.each([
    ["In-Reply-To: <p@x> (Rex's message)", "p@x", ["p@x"]],
    ["References: <r@x>\n <p@x>", "p@x", ["r@x", "p@x"]],
    ["In-Reply-To: <p@x>\nReferences: <p@x> <r@x> <me@x>", "p@x", ["r@x", "p@x"]],
  ])("threads by %s", async (headers, inReplyTo, references) => {
    expect(await parse(`${FROM}\nMessage-ID: <me@x>\n${headers}`)).toMatchObject({ inReplyTo, references });
  });

  it.each([
    ["Date: Mon, 2 Mar 2026 10:00:00 +0200 (EET)", "2026-03-02T08:00:00.000Z"],
    ["Date: 2 Mar 2026 10:00:00", "2026-03-02T10:00:00.000Z"],
    ["Date: 2026-03-02T10:00:00", "2026-03-02T10:00:00.000Z"],
    ["Date: soon\nReceived: by mx; Mon, 2 Mar 2026 11:00:00 +0000", "2026-03-02T11:00:00.000Z"],
    ["Date: 12", undefined],
  ])("reads %s", async (headers, expected) => {
    expect((await parse(`${FROM}\n${headers}`)).date?.toISOString()).toBe(expected);
  });

  it("makes an id from the content, whatever the line ends", async () => {
    const [unix, windows, other] = await Promise.all(
      ["a\nb\n", "a\r\nb\r\n\r\n", "c\n"].map((body) => parse(FROM, body)),
    );
    expect(isMadeUpId(unix!.messageId)).toBe(true);
    expect(windows!.messageId).toBe(unix!.messageId);
    expect(other!.messageId).not.toBe(unix!.messageId);
  });

  it("keeps text attachments, and drops NULs and signatures", async () => {
    const part = (headers: string, text: string) => `--b\n${headers}\n\n${text}\n`;
    const message = await parse(
      `${FROM}\nContent-Type: multipart/mixed; boundary=b`,
      `${part("Content-Type: text/plain", "He\0llo")}${part("Content-Type: application/pgp-signature", "sig")}` +
        `${part('Content-Type: application/octet-stream; name="fix.patch"', "the patch")}--b--\n`,
    );
    expect(message.body.trim()).toBe("Hello");
    expect(message.attachments.map(({ name, text }) => [name, text.trim()])).toEqual([["fix.patch", "the patch"]]);
  });

  it("refuses text without a sender", async () => {
    await expect(parse("Subject: lost")).rejects.toThrow("no From header");
  });
});

it.each([
  ["", "patchwork-bot+widgets@example.org", true],
  ["", "bot+bpf-ci@example.org", true],
  ["kernel test robot", "someone@example.org", true],
  ["", "syzbot+ci0123@example.org", true],
  ["tip-bot2 for Ada", "tip-bot2@example.org", true],
  ["Tess Talbot", "talbot@example.org", false],
  ["Bo Tan", "botan@robot.example", false],
])("isBot(%s <%s>) is %s", (name, address, expected) => {
  expect(isBot({ name, address })).toBe(expected);
});

it("counts only the words that the sender wrote", () => {
  const body = "On Mon, 2 Mar 2026, Ada\n<ada@example.org> wrote:\n> old words\n\nThis leaks - see above.\n-- \nRex\n";
  expect(unquotedText(body)).toBe("This leaks - see above.");
  expect(countWords(unquotedText(body))).toBe(4);
});
