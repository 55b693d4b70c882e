import { describe, expect, it } from "vitest";
import { useAfterFreeLog } from "@/lib/testing/crash-logs";
import { Preparer, WORTH_A_THREAD_BYTES } from "./preparer";
import { RECORD_PREPARATION } from "./reports/prepare-record";

const options = { noiseFrames: ["helper_*"], keepUnrecognised: false };
const date = new Date("2026-03-14T09:26:00Z");
const preparationOf = (text) => ({ record: { logs: [{ bytes: new TextEncoder().encode(text), date }] }, options });

async function prepareAll(preparations) {
  const accepted = [];
  const preparer = new Preparer(RECORD_PREPARATION, async (prepared, origin) => void accepted.push([origin, prepared]));
  try {
    for (const [index, preparation] of preparations.entries()) await preparer.add(preparation, index);
    await preparer.flush();
  } finally {
    await preparer.stop();
  }
  return accepted;
}

/** A Buffer arrives from a thread as a plain array of bytes. */
const asText = (value) =>
  JSON.stringify(value, function (key, field) {
    return this[key] instanceof Uint8Array ? Buffer.from(this[key]).toString() : field;
  });

describe("Preparer", () => {
  it("gives from its thread what it gives without, refusals too, in order", async () => {
    const count = Math.ceil((2 * WORTH_A_THREAD_BYTES) / useAfterFreeLog("f").length);
    const preparations = Array.from({ length: count }, (_, index) =>
      preparationOf(index % 100 === 99 ? "no crash here" : useAfterFreeLog(`${index % 2 ? "helper" : "own"}_${index}`)),
    );
    const accepted = await prepareAll(preparations);
    expect(accepted.map(asText)).toEqual(
      preparations.map((one, index) => asText([index, RECORD_PREPARATION.prepare(one)])),
    );
    expect(accepted.findLast(([, prepared]) => prepared.entries)[1].entries[0].firstSeenAt).toEqual(date);
  });

  it("fails when its thread does", async () => {
    const large = preparationOf("x\n".repeat(WORTH_A_THREAD_BYTES));
    await expect(prepareAll([{ ...large, record: { ...large.record, altTitles: 7 } }])).rejects.toThrow(/map/);
  });
});
