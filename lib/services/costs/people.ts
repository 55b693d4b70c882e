import type { CostEntry, Queryable } from "@/lib/db/client";
import { loadKnownPeople } from "@/lib/services/postings/known-people";

/** One key for a person, whether they are known by a mail address or by their account. */
export type People = {
  ofAddress: (address: string) => string;
  ofEntry: (entry: Pick<CostEntry, "spentBy" | "userId" | "actorName">) => string;
};

export async function loadPeople(db: Queryable): Promise<People> {
  const [{ primary }, users] = await Promise.all([
    loadKnownPeople(db),
    db.user.findMany({ select: { id: true, email: true, addresses: true }, orderBy: { id: "desc" } }),
  ]);
  const accounts = new Map(
    users.flatMap(({ id, email, addresses }) =>
      [email, ...addresses].map((address) => [primary(address), `user ${id}`]),
    ),
  );
  const ofAddress = (address: string): string => accounts.get(primary(address)) ?? primary(address);
  return {
    ofAddress,
    // A name proves nothing, unless it is that of whoever recorded it, as in the ledger's own export.
    ofEntry: ({ spentBy, userId, actorName }) =>
      userId !== null && (spentBy ?? actorName) === actorName
        ? `user ${userId}`
        : ofAddress((spentBy ?? actorName).toLowerCase()),
  };
}
