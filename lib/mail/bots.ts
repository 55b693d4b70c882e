import type { MailAddress } from "./address";

/** Whole words only: Talbot and Abbott are people. */
const BOT_MAILBOX = /(?:^|[-+._])(?:bot\d*|robot|syzbot|kernelci|no-?reply|do-?not-?reply|mailer-daemon)(?:$|[-+._])/;
const BOT_NAME = /\b(?:bot\d*|robot|syzbot)\b|\bCI$/i;
const KNOWN_BOTS = /^(?:lkp@intel\.com|bugzilla-daemon@|patchwork@|sashiko[^@]*@)/;

export function isBot({ name, address }: MailAddress): boolean {
  return BOT_MAILBOX.test(address.split("@")[0] ?? "") || BOT_NAME.test(name) || KNOWN_BOTS.test(address);
}
