import { ARCHIVE_LINK, archivedId } from "@/lib/mail/links";
import type { Trailer } from "@/lib/series/trailers";

// What commit messages say in the kernel's conventions, whether they come by mail or from git.

const UPSTREAM =
  /^[ \t]*(?:commit ([0-9a-f]{12,40}) upstream\b|\[ ?upstream commit ([0-9a-f]{12,40})|upstream commit:? ([0-9a-f]{12,40})\b)/im;

/** The mainline commit that a backport says it copies. */
export function upstreamHash(message: string): string | null {
  return UPSTREAM.exec(message)?.slice(1).find(Boolean)?.toLowerCase() ?? null;
}

function linkedMessageId({ name, value }: Trailer): string | undefined {
  if (name === "Message-id") return /^<?([^\s<>]+@[^\s<>]+)/.exec(value)?.[1];
  const [link] = name === "Link" ? value.matchAll(ARCHIVE_LINK) : [];
  return link && archivedId(link);
}

/** The mail that `Link:` and `Message-ID:` name. The last is the one that a maintainer's tool added. */
export function linkedMessageIds(trailers: Trailer[]): string[] {
  return trailers.flatMap((trailer) => linkedMessageId(trailer) ?? []);
}

/** `b4 am` and `git am -m` add their link after the author's sign-off and before the maintainer's. */
export function appliedFrom(trailers: Trailer[]): string | null {
  const signOffs = trailers.flatMap(({ name }, index) => (name === "Signed-off-by" ? [index] : []));
  return linkedMessageIds(trailers.slice(signOffs[0] ?? trailers.length, signOffs.at(-1))).at(-1) ?? null;
}
