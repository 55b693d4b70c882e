-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('plausible', 'helpful', 'incorrect');

-- CreateEnum
CREATE TYPE "DraftStatus" AS ENUM ('queued', 'running', 'drafted', 'exhausted', 'failed');

-- AlterTable
ALTER TABLE "CandidateVerdict" ADD COLUMN     "actorName" TEXT NOT NULL,
ADD COLUMN     "costEntryId" INTEGER,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "note" TEXT,
ADD COLUMN     "verdict" "Verdict" NOT NULL,
ADD COLUMN     "withdrawnAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "DraftRun" ADD COLUMN     "actorName" TEXT NOT NULL,
ADD COLUMN     "aliveAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "finishedAt" TIMESTAMPTZ(3),
ADD COLUMN     "kernelCommit" TEXT,
ADD COLUMN     "message" TEXT,
ADD COLUMN     "model" TEXT NOT NULL,
ADD COLUMN     "status" "DraftStatus" NOT NULL DEFAULT 'queued';

-- AlterTable
ALTER TABLE "TestRun" DROP COLUMN "note",
ADD COLUMN     "log" TEXT,
ADD COLUMN     "otherCrash" TEXT,
ADD COLUMN     "requestMessageId" TEXT;

-- CreateTable
CREATE TABLE "Submission" (
    "postingId" INTEGER NOT NULL,
    "hypothesis" TEXT,
    "model" TEXT,
    "baseCommit" TEXT,
    "actorName" TEXT NOT NULL,
    "tokenId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Submission_pkey" PRIMARY KEY ("postingId")
);

-- CreateTable
CREATE TABLE "DraftStep" (
    "id" SERIAL NOT NULL,
    "draftRunId" INTEGER NOT NULL,
    "round" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "failed" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "milliseconds" INTEGER NOT NULL,
    "costEntryId" INTEGER,

    CONSTRAINT "DraftStep_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Submission_tokenId_idx" ON "Submission"("tokenId");

-- CreateIndex
CREATE UNIQUE INDEX "DraftStep_costEntryId_key" ON "DraftStep"("costEntryId");

-- CreateIndex
CREATE INDEX "DraftStep_draftRunId_idx" ON "DraftStep"("draftRunId");

-- CreateIndex
CREATE UNIQUE INDEX "CandidateVerdict_costEntryId_key" ON "CandidateVerdict"("costEntryId");

-- CreateIndex
CREATE INDEX "CandidateVerdict_postingId_idx" ON "CandidateVerdict"("postingId");

-- CreateIndex
CREATE INDEX "DraftRun_bugId_idx" ON "DraftRun"("bugId");

-- CreateIndex
CREATE INDEX "DraftRun_postingId_idx" ON "DraftRun"("postingId");

-- AddForeignKey
ALTER TABLE "Submission" ADD CONSTRAINT "Submission_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Submission" ADD CONSTRAINT "Submission_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "ApiToken"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_costEntryId_fkey" FOREIGN KEY ("costEntryId") REFERENCES "CostEntry"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftStep" ADD CONSTRAINT "DraftStep_draftRunId_fkey" FOREIGN KEY ("draftRunId") REFERENCES "DraftRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftStep" ADD CONSTRAINT "DraftStep_costEntryId_fkey" FOREIGN KEY ("costEntryId") REFERENCES "CostEntry"("id") ON DELETE SET NULL ON UPDATE CASCADE;
