import { type CrashedKernel, crashedRevisions } from "./crashed-revision";

export type OutsideRef = { source: string; id: string };

const MAINLINE = "pub/scm/linux/kernel/git/torvalds/linux.git";
/** It has mainline's commits and tags too. */
const STABLE = "pub/scm/linux/kernel/git/stable/linux.git";

/** A bug's page on syzbot's dashboard, from its first outside id. */
export function syzbotUrl({ source, id }: OutsideRef): string | null {
  return source === "syzbot" ? `https://syzkaller.appspot.com/bug?extid=${encodeURIComponent(id)}` : null;
}

export function mainlineCommitUrl(hash: string): string {
  return `https://git.kernel.org/linus/${encodeURIComponent(hash)}`;
}

/** A line of source, at the commit that crashed where that is known and else at the nearest release. */
export function sourceLineUrl(
  kernel: CrashedKernel & { kernelRepository: string | null },
  { file, line }: { file?: string; line?: number },
): string | null {
  if (!file?.includes("/") || /^[/.]/.test(file)) return null;
  const repository = kernel.kernelRepository ?? "";
  const revisions = crashedRevisions(kernel).map(({ revision }) => revision);
  const tag = revisions.find((revision) => revision.startsWith("v"));
  const hash = revisions.find((revision) => revision !== tag);
  const path = file.split("/").map(encodeURIComponent).join("/");
  const onGitHub = /^\w+:\/\/github\.com\/([\w.-]+\/[\w.-]+?)(?:\.git)?(?:\s|$)/.exec(repository)?.[1];
  if (onGitHub && hash) return `https://github.com/${onGitHub}/blob/${hash}/${path}${line ? `#L${line}` : ""}`;
  const named =
    repository === "upstream" ? MAINLINE : /^\w+:\/\/git\.kernel\.org\/(pub\/\S+\.git)\b/.exec(repository)?.[1];
  // A commit of an unknown repository may be nowhere on the web.
  const [tree, query] = named && hash ? [named, `?id=${hash}`] : tag ? [STABLE, `?h=${tag}`] : [MAINLINE, ""];
  return `https://git.kernel.org/${tree}/tree/${path}${query}${line ? `#n${line}` : ""}`;
}
