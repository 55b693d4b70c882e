import type { MailDraft } from "@/lib/mail/compose";
import { syzbotAddress } from "./patch-file";

export type SyzTestRequest = {
  syzbotId: string;
  bugTitle: string;
  diffs: string[];
  /** Where to apply the patch. Without both, syzbot takes the newest commit of the tree that crashed. */
  repository?: string | null;
  commit?: string | null;
};

/**
 * Not addressed to a subsystem's readers, whom a test should cost nothing. syzbot wants both of these lists, and would
 * otherwise forward the mail to them under a Message-ID that its answer does not name.
 */
export function draftSyzTestMail({ syzbotId, bugTitle, diffs, repository, commit }: SyzTestRequest): MailDraft {
  const namesTree = /^(?:git|https?):\/\/\S+$/.test(repository ?? "") && /^[\w./-]+$/.test(commit ?? "");
  return {
    to: [{ name: "", address: syzbotAddress(syzbotId) }],
    cc: ["syzkaller-bugs@googlegroups.com", "linux-kernel@vger.kernel.org"].map((address) => ({ name: "", address })),
    subject: `Re: [syzbot] ${bugTitle}`,
    body: `${namesTree ? `#syz test: ${repository} ${commit}` : "#syz test"}\n\n${diffs.join("")}`,
  };
}
