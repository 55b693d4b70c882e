import { parseSubject } from "@/lib/series/subject";

const MOST_WORDS = 12;

/** What is left of a pasted subject or a quoted name: no "Re:", no "[syzbot] [net?]", no quotes around it. */
export function bareQuery(text: string): string {
  const unquote = (quoted: string): string => quoted.trim().replace(/^["'`“‘]([^"“”]+)["'`”’]$/, "$1");
  return unquote(parseSubject(unquote(text).replace(/^subject:/i, "")).title) || text.trim();
}

/** Each without what a trace, a diff or a sentence puts around a name. */
export function queryWords(text: string): string[] {
  return bareQuery(text)
    .split(/\s+/)
    .slice(0, MOST_WORDS)
    .map((word) => {
      const bare = word.replace(/^["'`“‘]+|["'`”’]+$/g, "");
      return bare.replace(/^[ab]\/(?=\w+\/)|\+0x\w+(?:\/0x\w+)?$|\(\)$|(?<=\.[chS]):\d+$/g, "") || word;
    });
}
