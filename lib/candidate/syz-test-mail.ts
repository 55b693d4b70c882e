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

/** Addressed to syzbot and its own list alone: a test request should not cost a subsystem's readers anything. */
export function draftSyzTestMail({ syzbotId, bugTitle, diffs, repository, commit }: SyzTestRequest): MailDraft {
  const namesTree = /^(?:git|https?):\/\/\S+$/.test(repository ?? "") && /^[\w./-]+$/.test(commit ?? "");
  return {
    to: [{ name: "", address: syzbotAddress(syzbotId) }],
    cc: [{ name: "", address: "syzkaller-bugs@googlegroups.com" }],
    subject: `Re: [syzbot] ${bugTitle}`,
    body: `${namesTree ? `#syz test: ${repository} ${commit}` : "#syz test"}\n\n${diffs.join("")}`,
  };
}
