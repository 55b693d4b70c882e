import { COMMIT_HASH } from "./commit";

export type CrashedKernel = { kernelCommit: string | null; kernelVersion?: string | null };

/** `isExact` is false for the release that a kernel was only based on, as a distribution's is. */
export type CrashedRevision = { revision: string; isExact: boolean };

/** What a report says of the source that its kernel was built from, surest first. */
export function crashedRevisions({ kernelCommit, kernelVersion }: CrashedKernel): CrashedRevision[] {
  const version = kernelVersion ?? "";
  const hashes = [kernelCommit, /-g([0-9a-f]{7,40})\b/.exec(version)?.[1]];
  const exact = hashes.flatMap((hash) => (hash && COMMIT_HASH.test(hash) ? { revision: hash, isExact: true } : []));
  const [, release, fix, candidate = "", rest] = /^(\d+\.\d+)\.(\d+)(-rc\d+)?(.*)/.exec(version) ?? [];
  if (!release) return exact;
  const tag = `v${release}${fix === "0" ? "" : `.${fix}`}${candidate}`;
  return [...exact, { revision: tag, isExact: exact.length === 0 && rest === "" }];
}
