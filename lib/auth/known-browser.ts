import { createHmac } from "node:crypto";
import type { Origin } from "@/lib/services/access/guess-limit";
import { hashSecret, newSecret } from "./secrets";

// A browser that has signed in keeps proof of it, so that its owner never queues behind a guesser at the same address.

export const BROWSER_COOKIE = "oopsdesk.browser";

const seal = (key: string, email: string, id: string): string =>
  createHmac("sha256", key).update(`${id} ${email}`).digest("base64url");

export function browserProof(key: string, email: string): string {
  const id = newSecret();
  return `${id}.${seal(key, email, id)}`;
}

export function originOf(key: string, email: string, proof: string, clientAddress: string): Origin {
  const [id = "", given = ""] = proof.split(".");
  // Compared as hashes, so that timing tells nothing about the seal.
  const known = hashSecret(given) === hashSecret(seal(key, email, id));
  return { known, source: known ? `browser ${id}` : clientAddress };
}
