-- CreateEnum
CREATE TYPE "MessageRole" AS ENUM ('cover', 'patch', 'reply');

-- CreateEnum
CREATE TYPE "MessageSender" AS ENUM ('author', 'reviewer', 'bot');

-- CreateEnum
CREATE TYPE "VersionDecisionKind" AS ENUM ('join', 'part', 'undo');

-- DropForeignKey
ALTER TABLE "Candidate" DROP CONSTRAINT "Candidate_tokenId_fkey";

-- DropForeignKey
ALTER TABLE "Message" DROP CONSTRAINT "Message_postingId_fkey";

-- AlterTable
ALTER TABLE "Candidate" DROP COLUMN "hypothesis",
DROP COLUMN "model",
DROP COLUMN "tokenId",
ALTER COLUMN "actorName" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Message" ADD COLUMN     "fromName" TEXT NOT NULL,
ADD COLUMN     "listId" TEXT,
ADD COLUMN     "patchNumber" INTEGER,
ADD COLUMN     "pending" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "person" TEXT,
ADD COLUMN     "placeholder" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "raw" BYTEA NOT NULL,
ADD COLUMN     "references" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "role" "MessageRole",
ADD COLUMN     "rulesVersion" INTEGER NOT NULL,
ADD COLUMN     "sender" "MessageSender",
ADD COLUMN     "summary" JSON NOT NULL;

-- AlterTable
ALTER TABLE "Patch" ADD COLUMN     "authorAddress" TEXT NOT NULL,
ADD COLUMN     "authorName" TEXT NOT NULL,
ADD COLUMN     "deletions" INTEGER NOT NULL,
ADD COLUMN     "insertions" INTEGER NOT NULL,
ADD COLUMN     "notes" TEXT NOT NULL,
ADD COLUMN     "paths" TEXT[];

-- AlterTable
ALTER TABLE "Posting" ADD COLUMN     "aiDisclosures" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "appliedAt" TIMESTAMPTZ(3),
ADD COLUMN     "appliedMessageId" TEXT,
ADD COLUMN     "appliedPartly" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "appliedSentence" TEXT,
ADD COLUMN     "authorAddress" TEXT NOT NULL,
ADD COLUMN     "authorName" TEXT NOT NULL,
ADD COLUMN     "complete" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "contentHash" TEXT NOT NULL,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "joinReason" TEXT,
ADD COLUMN     "labels" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "lastActivityAt" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "patchworkState" TEXT,
ADD COLUMN     "pending" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "position" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "replyCount" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "reviewedPatches" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
ADD COLUMN     "rfc" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "subsystemRules" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "supersededAt" TIMESTAMPTZ(3),
ADD COLUMN     "syzbotIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "versionFacts" JSON NOT NULL;

-- AlterTable
ALTER TABLE "Series" ADD COLUMN     "aiDisclosed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "appliedAt" TIMESTAMPTZ(3),
ADD COLUMN     "authorAddress" TEXT NOT NULL,
ADD COLUMN     "authorName" TEXT NOT NULL,
ADD COLUMN     "firstPostedAt" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "lastActivityAt" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "latestPostingId" INTEGER NOT NULL,
ADD COLUMN     "lines" INTEGER NOT NULL,
ADD COLUMN     "patchCount" INTEGER NOT NULL,
ADD COLUMN     "postingCount" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "replyCount" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "state" "Outcome" NOT NULL DEFAULT 'new',
ADD COLUMN     "version" INTEGER NOT NULL,
ALTER COLUMN "id" DROP DEFAULT;
DROP SEQUENCE "Series_id_seq";

-- CreateTable
CREATE TABLE "ThreadKey" (
    "key" TEXT NOT NULL,
    "messageId" INTEGER NOT NULL,

    CONSTRAINT "ThreadKey_pkey" PRIMARY KEY ("key","messageId")
);

-- CreateTable
CREATE TABLE "JoinKey" (
    "key" TEXT NOT NULL,
    "postingId" INTEGER NOT NULL,

    CONSTRAINT "JoinKey_pkey" PRIMARY KEY ("key","postingId")
);

-- CreateTable
CREATE TABLE "Correspondent" (
    "address" TEXT NOT NULL,
    "primaryAddress" TEXT,
    "isBot" BOOLEAN,

    CONSTRAINT "Correspondent_pkey" PRIMARY KEY ("address")
);

-- CreateTable
CREATE TABLE "VersionDecision" (
    "id" SERIAL NOT NULL,
    "kind" "VersionDecisionKind" NOT NULL,
    "postingId" INTEGER NOT NULL,
    "otherPostingIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "undoesId" INTEGER,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VersionDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CandidateDecision" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "attached" BOOLEAN NOT NULL,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CandidateDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PatchworkPatch" (
    "messageId" TEXT NOT NULL,
    "patchKey" TEXT,
    "webUrl" TEXT,
    "state" TEXT NOT NULL,
    "commit" TEXT,
    "statedAt" TIMESTAMPTZ(3),

    CONSTRAINT "PatchworkPatch_pkey" PRIMARY KEY ("messageId")
);

-- CreateTable
CREATE TABLE "PatchworkCheck" (
    "patchKey" TEXT NOT NULL,
    "context" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "targetUrl" TEXT,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PatchworkCheck_pkey" PRIMARY KEY ("patchKey","context")
);

-- CreateIndex
CREATE INDEX "ThreadKey_messageId_idx" ON "ThreadKey"("messageId");

-- CreateIndex
CREATE INDEX "JoinKey_postingId_idx" ON "JoinKey"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "VersionDecision_undoesId_key" ON "VersionDecision"("undoesId");

-- CreateIndex
CREATE INDEX "VersionDecision_postingId_idx" ON "VersionDecision"("postingId");

-- CreateIndex
CREATE INDEX "CandidateDecision_postingId_idx" ON "CandidateDecision"("postingId");

-- CreateIndex
CREATE INDEX "CandidateDecision_bugId_idx" ON "CandidateDecision"("bugId");

-- CreateIndex
CREATE INDEX "Message_pending_id_idx" ON "Message"("pending", "id");

-- CreateIndex
CREATE INDEX "Message_fromAddress_idx" ON "Message"("fromAddress");

-- CreateIndex
CREATE INDEX "Patch_diffHash_idx" ON "Patch"("diffHash");

-- CreateIndex
CREATE INDEX "Posting_pending_idx" ON "Posting"("pending");

-- CreateIndex
CREATE INDEX "Posting_syzbotIds_idx" ON "Posting" USING GIN ("syzbotIds");

-- CreateIndex
CREATE INDEX "Series_lastActivityAt_idx" ON "Series"("lastActivityAt");

-- CreateIndex
CREATE INDEX "Series_state_lastActivityAt_idx" ON "Series"("state", "lastActivityAt");

-- CreateIndex
CREATE INDEX "Series_subsystems_idx" ON "Series" USING GIN ("subsystems");

-- AddForeignKey
ALTER TABLE "Message" ADD CONSTRAINT "Message_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ThreadKey" ADD CONSTRAINT "ThreadKey_messageId_fkey" FOREIGN KEY ("messageId") REFERENCES "Message"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "JoinKey" ADD CONSTRAINT "JoinKey_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VersionDecision" ADD CONSTRAINT "VersionDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VersionDecision" ADD CONSTRAINT "VersionDecision_undoesId_fkey" FOREIGN KEY ("undoesId") REFERENCES "VersionDecision"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateDecision" ADD CONSTRAINT "CandidateDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateDecision" ADD CONSTRAINT "CandidateDecision_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;
