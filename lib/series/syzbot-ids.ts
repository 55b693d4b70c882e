import type { Trailer } from "./trailers";

const SYZBOT_ID = /(?:\bbot\+|syzbot\+|syzkaller\.appspot\.com\/bug\?(?:ext)?id=)([0-9a-f]{40}|[0-9a-f]{20})\b/gi;

function idsIn(text: string): string[] {
  return [...text.matchAll(SYZBOT_ID)].map(([, id = ""]) => id.toLowerCase());
}

/** The bugs that a commit message or cover letter names, those in its trailers first. */
export function readSyzbotIds(text: string, trailers: Trailer[]): string[] {
  return [...new Set([...trailers.flatMap(({ value }) => idsIn(value)), ...idsIn(text)])];
}
