import { PrismaPg } from "@prisma/adapter-pg";
import { clientOver, type Database, poolOf, type Queryable } from "../client";
import type { Scope } from "./narrow-query";
import { NARROW, scopedAdapter, WIDEN } from "./scoped-adapter";

/** Most readers are in no circle, and share one client. */
const KEPT_CLIENTS = 50;

const scopedClients = new WeakMap<Database, Map<string, Database>>();
const wholeClients = new WeakMap<Database, Database>();
const scopeNames = new WeakMap<Database, string>();

/** The same for two clients only if they read the same rows. */
export const scopeNameOf = (db: Database): string => scopeNames.get(db) ?? "every row";

/** A client on the same connections that can read only what the scope allows. */
export function scopedDatabase(db: Database, scope: Scope): Database {
  const whole = wholeDatabase(db);
  const clients = scopedClients.get(whole) ?? new Map<string, Database>();
  scopedClients.set(whole, clients);
  const key = JSON.stringify(scope);
  const client = clients.get(key) ?? clientOver(scopedAdapter(new PrismaPg(poolOf(whole)), scope));
  wholeClients.set(client, whole);
  scopeNames.set(client, key);
  clients.delete(key);
  clients.set(key, client);
  if (clients.size > KEPT_CLIENTS) clients.delete(clients.keys().next().value as string);
  return client;
}

/** For storing what arrives, which must find what is there whoever brings it. Show nothing that is read with it. */
export function wholeDatabase(db: Database): Database {
  return wholeClients.get(db) ?? db;
}

/** For deriving, in a transaction: the result must be the same whoever caused it. Show nothing that is read in it. */
export async function seeingEveryRow<Result>(tx: Queryable, work: () => Promise<Result>): Promise<Result> {
  await tx.$executeRawUnsafe(WIDEN);
  // After a failure the transaction ends, and its widening with it.
  const result = await work();
  await tx.$executeRawUnsafe(NARROW);
  return result;
}
