import { measure } from "@/lib/desk-check/desk-check";
import { type GateInput, gateInputOf } from "@/lib/desk-check/input";
import type { GateName } from "@/lib/desk-check/measurement";
import { parseDiff } from "@/lib/series/diff";

/** A diff that creates a file. */
export function newFile(path: string, text: string): string {
  const lines = text.split("\n");
  const header = `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}`;
  return `${header}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join("")}`;
}

/** A complete series. Each patch is a diff, or a commit message's body and a diff. */
export function seriesOf(...patches: (string | [message: string, diff: string])[]): GateInput {
  return gateInputOf({
    complete: true,
    patches: patches.map((patch, position) => {
      const [commitMessage, diff] = typeof patch === "string" ? ["", patch] : patch;
      return { index: position + 1, title: "net: change it", commitMessage, files: parseDiff(diff) };
    }),
  });
}

/** One gate's evidence, each as "line: message". */
export function findings(gate: GateName, input: GateInput): string[] {
  return measure(input)[gate].evidence.map(({ line, message }) => `${line}: ${message}`);
}
