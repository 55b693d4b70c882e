import type { Claim } from "./sighting";

const PULL_SUBJECT = /\bgit[ ,]+pull\b|\bpull[- ]?req(?:uest)?\b|\bplease pull\b|\[[^\]]*\bpull\b[^\]]*\]/i;
const REQUEST_PULL = /^(?:The following changes since commit|(?:are )?available in the git repository at)/im;
const SHORTLOG_AUTHOR = /^(\S.{0,100}) \((\d{1,4})\):\s*$/;
const MAX_COMMITS = 3000;

/** `git shortlog`. Long titles are wrapped: by git with a deeper indent, by a mailer with none. */
export function readShortlog(body: string): Claim[] {
  const commits: { authorName: string; title: string }[] = [];
  let author: { name: string; left: number; indent: number | null } | null = null;
  for (const line of body.split("\n")) {
    const [, name, count] = SHORTLOG_AUTHOR.exec(line) ?? [];
    const indent = line.search(/\S/);
    const last = commits.at(-1);
    if (name) author = { name, left: Number(count), indent: null };
    else if (!author || indent < 0) author = null;
    else if (indent > 0 && indent === (author.indent ?? indent) && author.left-- > 0) {
      author.indent = indent;
      commits.push({ authorName: author.name, title: line.trim() });
    } else if (last && author.indent !== null && indent !== author.indent) last.title += ` ${line.trim()}`;
  }
  return commits
    .filter(({ title }) => !/^Merge (?:branch|tag|patch series|remote-tracking|git:)/.test(title))
    .slice(0, MAX_COMMITS)
    .map(({ authorName, title }) => ({
      kind: "pull_request",
      stage: "pull_request",
      authorName,
      title: title.slice(0, 300),
    }));
}

/** For a mail that is no reply and has no diff of its own. Talk about pull requests has neither mark in its text. */
export function isPullRequest(subject: string, body: string): boolean {
  if (!PULL_SUBJECT.test(subject)) return REQUEST_PULL.test(body) && /^for you to fetch changes up to /m.test(body);
  return REQUEST_PULL.test(body) || readShortlog(body).length > 0;
}
