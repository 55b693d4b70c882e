/** Where a patch stands in a Patchwork instance. */
export type PatchworkStatus = {
  messageId: string;
  /** Its host and number, as in "patchwork.kernel.org/123": all that a check says about its patch. */
  patchKey: string | null;
  webUrl: string | null;
  /** As Patchwork's API spells it: "new", "changes-requested", "accepted". */
  state: string;
  commit: string | null;
  /** An address. Undefined when the record does not say. */
  delegate?: string | null;
  /** Known for an event. A patch's own record is simply current. */
  statedAt: Date | null;
};

export type PatchworkCheck = {
  patchKey: string;
  /** Who sent it. Two accounts may use one context, and each has a result of its own. */
  sender: string;
  context: string;
  state: "pending" | "success" | "warning" | "fail";
  description: string;
  targetUrl: string | null;
  checkedAt: Date;
};

export function isAccepted(state: string | undefined): boolean {
  return state === "accepted" || state === "mainlined";
}

/** A posting's state from its patches'. It is accepted only when they all are. */
export function sharedPatchworkState(states: string[]): string | null {
  return states.find((state) => !isAccepted(state)) ?? states[0] ?? null;
}
