/** `name` is spelled as the kernel does, whatever the mail had: "Reviewed-by", "Co-developed-by", "Fixes". */
export type Trailer = { name: string; value: string };

const TRAILER =
  /^((?:[a-z]+-){1,4}by|fixes|closes|link|buglink|bugzilla|cc|change-id|base-commit|message-id):[ \t]*(\S.*)$/i;

/** Unquoted trailers anywhere in the text: a reviewer's tag often sits in the middle of a reply. */
export function readTrailers(text: string): Trailer[] {
  const lines = text.split("\n");
  return lines.flatMap((line, index) => {
    const [, name, value] = TRAILER.exec(line.trim()) ?? [];
    if (!name || !value) return [];
    // Mailers wrap a long Fixes line inside its quoted title.
    const next = lines[index + 1]?.trim() ?? "";
    const wrapped = value.includes('("') && !value.includes('")') && next.endsWith('")');
    const spelled = name.charAt(0).toUpperCase() + name.slice(1).toLowerCase();
    return [{ name: spelled, value: (wrapped ? `${value} ${next}` : value).slice(0, 1000) }];
  });
}

export function trailerValues(trailers: Trailer[], name: string): string[] {
  return trailers.filter((trailer) => trailer.name === name).map(({ value }) => value);
}

/** The commits named by `Fixes: 1234567890ab ("title")`. */
export function fixedCommits(trailers: Trailer[]): { hash: string; title: string | null }[] {
  return trailerValues(trailers, "Fixes").flatMap((value) => {
    const [, hash, title] = /^(?:commit )?([0-9a-f]{7,40})\b(?:\s*\(["“']?(.*?)["”']?\)\s*$)?/i.exec(value) ?? [];
    return hash ? [{ hash: hash.toLowerCase(), title: title ?? null }] : [];
  });
}

const GIVEN_IN_REPLY = /^(?:Reviewed|Acked|Tested|Nacked|Nak+ed)-(?:and-tested-)?by$/;

/** The tags that a reply gives to a patch. Each must name an address, which rules out talk about tags. */
export function reviewTags(replyText: string): Trailer[] {
  return readTrailers(replyText).filter(({ name, value }) => GIVEN_IN_REPLY.test(name) && value.includes("@"));
}

const COURTESIES = "hi hello thanks thank you cheers best regards lgtm this it looks good fine to me".split(" ");

/** True when a reply gives approving tags and says nothing else but courtesies and its sender's name. */
export function isBareApproval(replyText: string, senderName: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d?]+/gu) ?? [];
  const lines = replyText.split("\n");
  const approves = (line: string): boolean => reviewTags(line).some(({ name }) => !name.startsWith("Na"));
  const harmless = [...COURTESIES, ...wordsOf(senderName)];
  // What follows a tag's address is a condition, such as "# with the typo fixed".
  const said = lines.map((line) => (approves(line) ? line.replace(/^[^@]*@\S*/, "") : line));
  return lines.some(approves) && wordsOf(said.join(" ")).every((word) => harmless.includes(word));
}
