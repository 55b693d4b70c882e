import { FIELDS } from "./fields";
import { FACTS, type Facts, type Profile } from "./profile";

/** The facts, the lengths of `terms` and `path`, then each array as it is in memory. */
const HEADER = FACTS.length + 2;

export function encodeProfile(profile: Profile): Uint8Array<ArrayBuffer> {
  const { facts, starts, terms, weights, path, pathWeights } = profile;
  const header = Float64Array.from([...FACTS.map((name) => facts[name]), terms.length, path.length]);
  const parts = [header, starts, terms, weights, path, pathWeights];
  return new Uint8Array(
    Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength))),
  );
}

export function decodeProfile(bytes: Uint8Array): Profile {
  // Typed arrays need an aligned start, which a slice of a driver's buffer lacks.
  const { buffer } = new Uint8Array(bytes);
  const header = new Float64Array(buffer, 0, HEADER);
  const [termCount, pathLength] = [header[FACTS.length] as number, header[FACTS.length + 1] as number];
  let offset = header.byteLength;
  const next = (length: number): [ArrayBuffer, number, number] => {
    offset += 4 * length;
    return [buffer, offset - 4 * length, length];
  };
  return {
    facts: Object.fromEntries(FACTS.map((name, at) => [name, header[at]])) as Facts,
    starts: new Int32Array(...next(FIELDS.length + 1)),
    terms: new Int32Array(...next(termCount)),
    weights: new Float32Array(...next(termCount)),
    path: new Int32Array(...next(pathLength)),
    pathWeights: new Float32Array(...next(pathLength)),
  };
}
