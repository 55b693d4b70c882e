import { bugLines, syzbotIdOf, useAfterFreeLog } from "./crash-logs";
import { mboxText, patchBody, sampleDiff } from "./mail";

type Call = (method: "GET" | "POST" | "PUT", path: string, body?: unknown) => Promise<Record<string, unknown>>;

const SHARED_FIX = [{ hash: "0123456789abcdef0123", title: "widget: hold the peer while sending", date: "2025-04-01" }];

/**
 * Two bugs and two series with `word` in their texts, and every kind of work on them. Whatever the word, they are as
 * alike as can be: one stack, one fix, one title, and mail that names and answers those of the word "open".
 */
export async function plantDesk(
  call: Call,
  word: string,
  visibility: "team" | "private",
): Promise<{ bugId: number; postingId: number }> {
  const crashes = bugLines([
    { name: `${word}_send` },
    { name: `${word}_poll`, fixCommits: SHARED_FIX, title: `WARNING in shared_title${word === "open" ? "" : " (2)"}` },
  ]);
  const names = (name: string): string => `Reported-by: syzbot+${syzbotIdOf(`${name}_send`)}@syzkaller.appspotmail.com`;
  const body = patchBody(
    `Free the ${word}.\n\n${names(word)}\n${names("open")}\nCloses: https://lore.kernel.org/all/open-5@example.org/`,
    sampleDiff(undefined, `kfree(${word});`),
  );
  const mail = mboxText([
    { id: `${word}-1`, subject: `[PATCH] widget: free the ${word}`, body },
    { id: `${word}-2`, subject: `[PATCH v${word === "open" ? 1 : 2}] widget: close once`, hour: word.length },
    { id: `${word}-3`, subject: "Re: [PATCH] widget", under: [`${word}-1`], hour: 5, body: `Is ${word} locked?\n` },
    { id: `${word}-4`, subject: "Re: [PATCH] widget", under: ["open-2"], hour: 9, body: `Applied ${word}, thanks.\n` },
    { id: `${word}-5`, subject: "[BUG] widget: the driver drops every second frame", body: `In ${word}_drop().\n` },
    { id: `${word}-6`, subject: "Re: [BUG] widget", under: ["open-5"], hour: 6, body: `#regzbot fix: ${word} fix\n` },
    { id: `${word}-7`, subject: `widget problem with ${word}`, body: "The driver fails on my kernel.\n" },
  ]);
  const importing = (text: string): ReturnType<Call> =>
    call("POST", `/reports?visibility=${visibility}&name=${word}.txt`, Buffer.from(text));
  const [bugId, otherId] = (await importing(crashes)).bugIds as [number, number];
  await importing(useAfterFreeLog(`${word}_send`, { pid: 77 }));
  await importing(mail);
  const { items } = await call("GET", `/series?q=${encodeURIComponent(`free the ${word}`)}`);
  const postingId = (items as { id: number }[])[0]?.id as number;

  const cluster = `/clusters/${bugId}`;
  const note = `${word} note`;
  await call("POST", `${cluster}/notes`, { text: `@test ${note}` });
  await call("POST", `/series/${postingId}/notes`, { text: `@test ${note}` });
  await call("POST", `${cluster}/different`, { otherId, reason: note });
  await call("PUT", `${cluster}/reveal`, { revealedAt: "2025-01-01", factor: "kernel_commit", note });
  const submitted = await call("POST", `${cluster}/candidates`, {
    patch: sampleDiff("net/widget/peer.c", `${word}_lock();`),
    title: `widget: lock the ${word}`,
    hypothesis: note,
    cost: { model: `${word}-model`, inputTokens: 900, outputTokens: 90 },
    testRuns: [{ runs: 3, crashes: 0, controlRuns: 3, controlCrashes: 3, log: note }],
  });
  await call("POST", `/bugs/${bugId}/reproducers`, { text: `int main() { ${word}(); }`, configText: "CONFIG_NET=y" });
  await call("POST", `${cluster}/candidates/${submitted.postingId}/tests`);
  await call("POST", `${cluster}/candidates/${submitted.postingId}/verdicts`, { verdict: "helpful", note, minutes: 4 });
  await call("PUT", `/clusters/${otherId}/likely-fixes/${postingId}`, { answer: "rejected" });
  await call("PUT", `/series/${postingId}/rivals/${submitted.postingId}`, { answer: "accepted" });
  await call("POST", `/postings/${postingId}/reviews`, { outcome: "changes_requested", minutes: 7, note });
  const finding = await call("POST", `/postings/${postingId}/findings`, {
    text: note,
    severity: "high",
    findingClass: "security",
  });
  await call("POST", `/findings/${finding.id ?? finding.findingId}/verdicts`, { verdict: "confirmed", note });
  return { bugId, postingId };
}
