import { type DeskCheck, UNCHECKED } from "./judge";
import { describeEvidence } from "./measurement";

/** The body of a POST to Patchwork's /api/patches/{id}/checks/, and the `msgid` by which to look that id up. */
export type PatchworkCheck = {
  /** Without angle brackets: Patchwork's filter adds them. */
  msgid: string;
  context: string;
  state: "success" | "warning" | "fail";
  description: string;
};

const STATES = { pass: "success", warn: "warning", fail: "fail" } as const;

/** One check for each patch and gate. A gate's objection goes on the patches that hold its evidence. */
export function patchworkChecks(
  { gates }: DeskCheck,
  patches: { index: number; messageId: string }[],
): PatchworkCheck[] {
  return patches.flatMap(({ index, messageId }) =>
    gates.map(({ name, status, summary, evidence }) => {
      const [first, ...more] = evidence.filter(({ patch }) => (patch ?? patches[0]?.index) === index);
      const objects = status !== "pass" && first !== undefined;
      const unobjected = `${status === "pass" ? summary : "Nothing found in this patch."} ${UNCHECKED}`;
      return {
        msgid: messageId,
        context: `oopsdesk-${name}`,
        state: objects ? STATES[status] : "success",
        description: objects
          ? `${describeEvidence(first)}${more.length > 0 ? ` And ${more.length} more.` : ""}`
          : unobjected,
      };
    }),
  );
}
