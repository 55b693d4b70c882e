-- CreateEnum
CREATE TYPE "EventKind" AS ENUM ('posted', 'replied', 'approved', 'reviewed', 'ended', 'reported', 'reproducer', 'candidate', 'likely_fix', 'status', 'routed', 'decided', 'assigned', 'note', 'woke');

-- CreateEnum
CREATE TYPE "InvolvementRole" AS ENUM ('assignee', 'watcher');

-- AlterTable
ALTER TABLE "PatchworkPatch" ADD COLUMN     "delegate" TEXT;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "feedHash" TEXT;

-- CreateTable
CREATE TABLE "Event" (
    "id" SERIAL NOT NULL,
    "kind" "EventKind" NOT NULL,
    "key" TEXT,
    "bugId" INTEGER,
    "postingId" INTEGER,
    "mailId" INTEGER,
    "text" TEXT NOT NULL DEFAULT '',
    "by" TEXT NOT NULL DEFAULT '',
    "address" TEXT,
    "userId" INTEGER,
    "actorName" TEXT,
    "toAddress" TEXT,
    "toUserIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "newsAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "recordedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SeenEvent" (
    "eventId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "seenAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SeenEvent_pkey" PRIMARY KEY ("eventId","userId")
);

-- CreateTable
CREATE TABLE "Involvement" (
    "id" SERIAL NOT NULL,
    "role" "InvolvementRole" NOT NULL,
    "userId" INTEGER NOT NULL,
    "bugId" INTEGER,
    "postingId" INTEGER,

    CONSTRAINT "Involvement_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Event_key_key" ON "Event"("key");

-- CreateIndex
CREATE INDEX "Event_bugId_idx" ON "Event"("bugId");

-- CreateIndex
CREATE INDEX "Event_postingId_idx" ON "Event"("postingId");

-- CreateIndex
CREATE INDEX "Event_mailId_idx" ON "Event"("mailId");

-- CreateIndex
CREATE INDEX "Event_newsAt_idx" ON "Event"("newsAt");

-- CreateIndex
CREATE INDEX "SeenEvent_userId_seenAt_idx" ON "SeenEvent"("userId", "seenAt");

-- CreateIndex
CREATE INDEX "Involvement_userId_idx" ON "Involvement"("userId");

-- CreateIndex
CREATE INDEX "Involvement_bugId_idx" ON "Involvement"("bugId");

-- CreateIndex
CREATE INDEX "Involvement_postingId_idx" ON "Involvement"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "User_feedHash_key" ON "User"("feedHash");

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Message"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SeenEvent" ADD CONSTRAINT "SeenEvent_eventId_fkey" FOREIGN KEY ("eventId") REFERENCES "Event"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Involvement" ADD CONSTRAINT "Involvement_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Involvement" ADD CONSTRAINT "Involvement_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Involvement" ADD CONSTRAINT "Involvement_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Bugs that are here already arrived when they did, and snoozes still end in the inbox.
INSERT INTO "Event" (kind, key, "bugId", at, "newsAt", "recordedAt")
SELECT 'reported', 'reported ' || id, id, LEAST("firstSeenAt", "createdAt"), LEAST("firstSeenAt", "createdAt"), "createdAt"
FROM "Bug" WHERE "absorbedById" IS NULL ORDER BY id;

INSERT INTO "Event" (kind, key, "bugId", text, by, "userId", at, "newsAt", "recordedAt")
SELECT 'decided', 'decided ' || d.id || ' ' || named."bugId", named."bugId", d.kind::text, d."actorName", d."userId", d."decidedAt", d."decidedAt", d."decidedAt"
FROM "Decision" d JOIN "DecisionBug" named ON named."decisionId" = d.id AND named."isLead" AND named.side = 0 ORDER BY d.id;

INSERT INTO "Event" (kind, "bugId", "toUserIds", at, "newsAt", "recordedAt")
SELECT 'woke', "bugId", ARRAY["userId"], until, until, LEAST(until, now()) FROM "Snooze";
