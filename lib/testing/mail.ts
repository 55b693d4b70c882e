import { parseMessage } from "@/lib/mail/message";
import { type MailSummary, summarise } from "@/lib/series/summary";

const AUTHOR = "Ada Author <ada@example.org>";
export const REVIEWER = "Rex Reviewer <rex@example.org>";

export type TestMail = {
  /** Becomes `ID@example.org`. */
  id: string;
  subject: string;
  from?: string;
  /** The ids above it, oldest first. */
  under?: string[];
  /** Hours after the start of 2 March 2026. */
  hour?: number;
  body?: string;
};

export function sampleDiff(path = "net/widget/core.c", added = "kfree(widget);"): string {
  const hunk = `@@ -10,3 +10,3 @@ void widget_close(void)\n \tlock();\n-\tleak(widget);\n+\t${added}\n \tunlock();\n`;
  return `diff --git a/${path} b/${path}\nindex 1111111..2222222 100644\n--- a/${path}\n+++ b/${path}\n${hunk}`;
}

export function patchBody(message = "Free the widget.", diff = sampleDiff()): string {
  return `${message}\n\nSigned-off-by: ${AUTHOR}\n---\n${diff}-- \n2.50.0\n`;
}

/** Without a body, a patch gets a small diff; a reply comes from the reviewer, and anything else from the author. */
export function mailText({ id, subject, from, under = [], hour = 0, body }: TestMail): string {
  const isReply = subject.startsWith("Re:");
  const ids = under.map((parent) => `<${parent}@example.org>`);
  return [
    `From: ${from ?? (isReply ? REVIEWER : AUTHOR)}`,
    "To: widgets@lists.example.org",
    `Subject: ${subject}`,
    `Date: ${new Date(Date.UTC(2026, 2, 2) + hour * 3_600_000).toUTCString()}`,
    `Message-ID: <${id}@example.org>`,
    ...(ids.length > 0 ? [`In-Reply-To: ${ids.at(-1)}`, `References: ${ids.join(" ")}`] : []),
    "",
    body ?? (isReply ? "Why is this safe?\n" : / 0+\/\d/.test(subject) ? "What the series does.\n" : patchBody()),
  ].join("\n");
}

export function mboxText(mails: TestMail[]): string {
  const escaped = mails.map((mail) =>
    mailText(mail)
      .replace(/^>*From /gm, ">$&")
      .replace(/\n?$/, "\n"),
  );
  return escaped.map((text) => `From mboxrd@z Thu Jan  1 00:00:00 1970\n${text}\n`).join("");
}

export function summariesOf(mails: TestMail[]): Promise<MailSummary[]> {
  return Promise.all(mails.map(async (mail) => summarise(await parseMessage(Buffer.from(mailText(mail))))));
}
