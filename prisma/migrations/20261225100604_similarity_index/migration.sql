-- CreateEnum
CREATE TYPE "SuggestionBasis" AS ENUM ('ranker', 'posted_fix', 'blanket_fix');

-- DropForeignKey
ALTER TABLE "Suggestion" DROP CONSTRAINT "Suggestion_decisionId_fkey";

-- DropForeignKey
ALTER TABLE "Suggestion" DROP CONSTRAINT "Suggestion_newerBugId_fkey";

-- DropForeignKey
ALTER TABLE "Suggestion" DROP CONSTRAINT "Suggestion_olderBugId_fkey";

-- DropIndex
DROP INDEX "Suggestion_newerBugId_olderBugId_key";

-- DropIndex
DROP INDEX "Suggestion_olderBugId_idx";

-- AlterTable
ALTER TABLE "BugSignature" DROP COLUMN "tokens",
ADD COLUMN     "fingerprint" TEXT NOT NULL,
ADD COLUMN     "isSample" BOOLEAN NOT NULL,
ADD COLUMN     "profile" BYTEA NOT NULL;

-- AlterTable
ALTER TABLE "Suggestion" DROP COLUMN "decisionId",
DROP COLUMN "newerBugId",
DROP COLUMN "olderBugId",
DROP COLUMN "reasons",
ADD COLUMN     "basis" "SuggestionBasis" NOT NULL,
ADD COLUMN     "bugId" INTEGER NOT NULL,
ADD COLUMN     "modelVersion" TEXT NOT NULL,
ADD COLUMN     "otherBugId" INTEGER NOT NULL,
ADD COLUMN     "priority" DOUBLE PRECISION NOT NULL,
ADD COLUMN     "sharedFix" TEXT;

-- CreateTable
CREATE TABLE "PendingMatch" (
    "bugId" INTEGER NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "forced" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "PendingMatch_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "SimilarityToken" (
    "id" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "bugs" INTEGER[],
    "weights" SMALLINT[],

    CONSTRAINT "SimilarityToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SkippedPair" (
    "userId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "otherBugId" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SkippedPair_pkey" PRIMARY KEY ("userId","bugId","otherBugId")
);

-- CreateTable
CREATE TABLE "MixedStacks" (
    "bugId" INTEGER NOT NULL,
    "groups" JSONB NOT NULL,
    "dismissedGroups" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "MixedStacks_pkey" PRIMARY KEY ("bugId")
);

-- CreateIndex
CREATE INDEX "PendingMatch_firstSeenAt_bugId_idx" ON "PendingMatch"("firstSeenAt", "bugId");

-- CreateIndex
CREATE INDEX "SkippedPair_bugId_idx" ON "SkippedPair"("bugId");

-- CreateIndex
CREATE INDEX "SkippedPair_otherBugId_idx" ON "SkippedPair"("otherBugId");

-- CreateIndex
CREATE INDEX "Suggestion_otherBugId_idx" ON "Suggestion"("otherBugId");

-- CreateIndex
CREATE INDEX "Suggestion_priority_id_idx" ON "Suggestion"("priority", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Suggestion_bugId_otherBugId_basis_key" ON "Suggestion"("bugId", "otherBugId", "basis");

-- AddForeignKey
ALTER TABLE "PendingMatch" ADD CONSTRAINT "PendingMatch_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_otherBugId_fkey" FOREIGN KEY ("otherBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_otherBugId_fkey" FOREIGN KEY ("otherBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MixedStacks" ADD CONSTRAINT "MixedStacks_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;
