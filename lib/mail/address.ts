/** `address` is in lower case. Either part may be empty. */
export type MailAddress = { name: string; address: string };

/** Reads `Name <address>`, `<address>` or a bare address, as written in trailers and in-body `From:` lines. */
export function readAddress(text: string): MailAddress | null {
  const line = text.slice(0, 500);
  const found = /<\s*([^<>\s]+@[^<>\s]+)\s*>/.exec(line) ?? /([^<>\s"(),]+@[^<>\s"(),]+)/.exec(line);
  if (!found?.[1]) return null;
  const name = line.slice(0, found.index).trim();
  return { name: name.replace(/^"(.*)"$/, "$1"), address: found[1].toLowerCase() };
}

/** For display and for trailers. Mail headers need the quoting in compose.ts. */
export function formatAddress({ name, address }: MailAddress): string {
  return name && address ? `${name} <${address}>` : name || address;
}
