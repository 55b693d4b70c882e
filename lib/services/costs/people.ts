import type { CostEntry, Queryable, User } from "@/lib/db/client";
import { read } from "@/lib/db/read";
import { loadKnownPeople } from "@/lib/services/postings/known-people";

/** One key for a person, whether they are known by a mail address or by their account. */
export type People = {
  ofAddress: (address: string) => string;
  ofEntry: (entry: Pick<CostEntry, "spentBy" | "userId" | "actorName">) => string;
};

export async function loadPeople(db: Queryable): Promise<People> {
  const [{ primary }, users] = await Promise.all([
    loadKnownPeople(db),
    read<Pick<User, "id" | "email" | "addresses">>(db)`SELECT id, email, addresses FROM "User" ORDER BY id DESC`,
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
