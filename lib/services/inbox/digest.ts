import { hashSecret, newSecret } from "@/lib/auth/secrets";
import type { Database } from "@/lib/db/client";
import { type NewsFilter, type NewsItem, type NewsReader, newsItems } from "@/lib/db/queries/news";
import { orNotFound, Refusal } from "@/lib/errors";
import { userIdOf } from "@/lib/services/access/account";
import { databaseFor, databaseOfCircle } from "@/lib/services/access/reader";
import { type Actor, actorOfUser } from "@/lib/services/actor";
import { queueMoment } from "@/lib/services/postings/queue";
import { newsReaderOf } from "./news";

const EVERYONE: NewsReader = { userId: null, addresses: [], subsystems: [], seenUpTo: null };
const DIGEST_ITEMS = 500;
const FEED_ITEMS = 100;

export type Digest = { items: NewsItem[]; total: number };

async function news(
  db: Database,
  reader: NewsReader,
  filter: Omit<NewsFilter, "moment">,
  take: number,
): Promise<Digest> {
  return newsItems(db, reader, { ...filter, moment: await queueMoment(db) }, { skip: 0, take });
}

/** One person's unseen news or, for nobody in particular, all that is not private. */
export async function readDigest(
  db: Database,
  { address, since }: { address?: string; since?: Date },
): Promise<Digest> {
  if (!address) return news(databaseOfCircle(db, null), EVERYONE, { since }, DIGEST_ITEMS);
  const email = address.toLowerCase();
  const user = await db.user.findFirst({ where: { removedAt: null, OR: [{ email }, { addresses: { has: email } }] } });
  const actor = actorOfUser(orNotFound(user, `An account for ${address}`));
  return news(await databaseFor(db, actor), await newsReaderOf(db, actor), { since }, DIGEST_ITEMS);
}

/** A feed reader is someone else's program, so a feed holds nothing private. */
export async function readFeed(db: Database, secret: string): Promise<NewsItem[]> {
  const user = await db.user.findFirst({ where: { feedHash: hashSecret(secret), removedAt: null } });
  const reader = await newsReaderOf(db, actorOfUser(orNotFound(user, "That feed")));
  return (await news(databaseOfCircle(db, null), reader, { withSeen: true }, FEED_ITEMS)).items;
}

/** Makes a new secret, which is returned once, or none. Either way the old one stops working. */
export async function replaceFeed(db: Database, actor: Actor, isWanted: boolean): Promise<{ secret: string | null }> {
  if (actor.tokenId !== null)
    throw new Refusal("forbidden", "A token cannot change its owner's feed. Sign in to do that.");
  const secret = isWanted ? newSecret() : null;
  await db.user.update({ where: { id: userIdOf(actor) }, data: { feedHash: secret && hashSecret(secret) } });
  return { secret };
}

export async function hasFeed(db: Database, actor: Actor): Promise<boolean> {
  return (await db.user.count({ where: { id: userIdOf(actor), feedHash: { not: null } } })) > 0;
}
