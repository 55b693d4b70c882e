/** A diff of one hunk. Each line of `body` starts with "+", "-" or a space. */
export function hunk(path: string, start: number, body: string, heading = ""): string {
  const [oldCount, newCount] = ["+", "-"].map((sign) => body.split("\n").filter((line) => line[0] !== sign).length);
  const header = `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}`;
  return `${header}\n@@ -${start},${oldCount} +${start},${newCount} @@ ${heading}\n${body}\n`;
}
