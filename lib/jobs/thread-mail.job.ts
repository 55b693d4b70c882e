import { MAIL_RULES_VERSION } from "@/lib/series/summary";
import { threadPendingMail } from "@/lib/services/mail/pending-mail";
import type { Job } from "./job";

/** Finishes what an interrupted import left, and applies new mail rules to stored mail after an upgrade. */
export const job: Job = {
  async due({ db }): Promise<string[]> {
    const select = { id: true };
    const waiting =
      (await db.message.findFirst({ where: { pending: true }, select })) ??
      (await db.message.findFirst({ where: { reading: null }, select })) ??
      (await db.posting.findFirst({ where: { pending: true }, select })) ??
      (await db.message.findFirst({ where: { rulesVersion: { lt: MAIL_RULES_VERSION } }, select }));
    return waiting ? ["all"] : [];
  },
  run: (_key, { db, signal }) => threadPendingMail(db, signal),
};
