export type OutsideRef = { source: string; id: string };

const MAINLINE = "pub/scm/linux/kernel/git/torvalds/linux.git";

/** A bug's page on syzbot's dashboard, from its first outside id. */
export function syzbotUrl({ source, id }: OutsideRef): string | null {
  return source === "syzbot" ? `https://syzkaller.appspot.com/bug?extid=${encodeURIComponent(id)}` : null;
}

export function mainlineCommitUrl(hash: string): string {
  return `https://git.kernel.org/linus/${encodeURIComponent(hash)}`;
}

/** A line of source at the commit that crashed. Only git.kernel.org's addresses have a known form. */
export function sourceLineUrl(
  { kernelRepository, kernelCommit }: { kernelRepository: string | null; kernelCommit: string | null },
  { file, line }: { file?: string; line?: number },
): string | null {
  const path =
    kernelRepository === "upstream"
      ? MAINLINE
      : /^\w+:\/\/git\.kernel\.org\/(pub\/\S+\.git)\b/.exec(kernelRepository ?? "")?.[1];
  if (!path || !kernelCommit || !file) return null;
  return `https://git.kernel.org/${path}/tree/${encodeURI(file)}?id=${encodeURIComponent(kernelCommit)}${line ? `#n${line}` : ""}`;
}
