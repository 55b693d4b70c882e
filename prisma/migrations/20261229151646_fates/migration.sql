-- CreateEnum
CREATE TYPE "Fate" AS ENUM ('merged', 'partly_merged', 'not_merged', 'unknown');

-- CreateEnum
CREATE TYPE "Stage" AS ENUM ('posted', 'applied', 'pull_request', 'next', 'mainline', 'stable');

-- CreateEnum
CREATE TYPE "PostingKind" AS ENUM ('patches', 'pull_request', 'backport');

-- CreateEnum
CREATE TYPE "TreeRole" AS ENUM ('own', 'next', 'mainline', 'stable');

-- AlterTable
ALTER TABLE "Patch" ADD COLUMN     "authorKey" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "commitHash" TEXT,
ADD COLUMN     "fate" "Fate" NOT NULL DEFAULT 'unknown',
ADD COLUMN     "fateAt" TIMESTAMPTZ(3),
ADD COLUMN     "fateReason" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "stage" "Stage" NOT NULL DEFAULT 'posted',
ADD COLUMN     "titleKey" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Posting" ADD COLUMN     "fate" "Fate" NOT NULL DEFAULT 'unknown',
ADD COLUMN     "fateAt" TIMESTAMPTZ(3),
ADD COLUMN     "fateReason" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "kind" "PostingKind" NOT NULL DEFAULT 'patches';

-- AlterTable
ALTER TABLE "Series" ADD COLUMN     "fate" "Fate" NOT NULL DEFAULT 'unknown',
ADD COLUMN     "fateAt" TIMESTAMPTZ(3),
ADD COLUMN     "fateReason" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "kind" "PostingKind" NOT NULL DEFAULT 'patches',
ADD COLUMN     "waitingSince" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "Sighting" (
    "id" SERIAL NOT NULL,
    "contentHash" TEXT NOT NULL,
    "mailId" TEXT,
    "treeId" INTEGER,
    "evidenceId" INTEGER,
    "kind" TEXT NOT NULL,
    "stage" "Stage" NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "about" TEXT,
    "title" TEXT,
    "authorName" TEXT,
    "authorAddress" TEXT,
    "diffHash" TEXT,
    "hash" TEXT,
    "upstreamHash" TEXT,
    "place" TEXT,
    "quote" TEXT,
    "release" TEXT,
    "fixes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "syzbotIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "titleKey" TEXT,
    "authorKey" TEXT,
    "hashKey" TEXT,

    CONSTRAINT "Sighting_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PostingSighting" (
    "postingId" INTEGER NOT NULL,
    "patchNumber" INTEGER NOT NULL,
    "sightingId" INTEGER NOT NULL,
    "matchedBy" TEXT NOT NULL,

    CONSTRAINT "PostingSighting_pkey" PRIMARY KEY ("postingId","patchNumber","sightingId")
);

-- CreateTable
CREATE TABLE "FateDecision" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "fate" "Fate" NOT NULL,
    "note" TEXT,
    "batch" INTEGER NOT NULL,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "undoneBy" TEXT,
    "undoneAt" TIMESTAMPTZ(3),

    CONSTRAINT "FateDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Tree" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "role" "TreeRole" NOT NULL,
    "path" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "fromEnvironment" BOOLEAN NOT NULL DEFAULT false,
    "problem" TEXT,
    "checkedAt" TIMESTAMPTZ(3),
    "head" TEXT,
    "headAt" TIMESTAMPTZ(3),
    "holdsUntil" TIMESTAMPTZ(3),
    "isShallow" BOOLEAN NOT NULL DEFAULT false,
    "edge" TEXT NOT NULL DEFAULT '',
    "rewrittenAt" TIMESTAMPTZ(3),
    "lastPatchId" INTEGER NOT NULL DEFAULT 0,
    "revision" TEXT NOT NULL DEFAULT '',
    "tagsHash" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "Tree_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "TreeQuestion" (
    "treeId" INTEGER NOT NULL,
    "mention" TEXT NOT NULL,

    CONSTRAINT "TreeQuestion_pkey" PRIMARY KEY ("treeId","mention")
);

-- CreateTable
CREATE TABLE "BackportNeed" (
    "bugId" INTEGER NOT NULL,
    "treeId" INTEGER NOT NULL,

    CONSTRAINT "BackportNeed_pkey" PRIMARY KEY ("bugId","treeId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Sighting_contentHash_key" ON "Sighting"("contentHash");

-- CreateIndex
CREATE INDEX "Sighting_mailId_idx" ON "Sighting"("mailId");

-- CreateIndex
CREATE INDEX "Sighting_treeId_idx" ON "Sighting"("treeId");

-- CreateIndex
CREATE INDEX "Sighting_evidenceId_idx" ON "Sighting"("evidenceId");

-- CreateIndex
CREATE INDEX "Sighting_about_idx" ON "Sighting"("about");

-- CreateIndex
CREATE INDEX "Sighting_diffHash_idx" ON "Sighting"("diffHash");

-- CreateIndex
CREATE INDEX "Sighting_titleKey_idx" ON "Sighting"("titleKey");

-- CreateIndex
CREATE INDEX "Sighting_authorKey_idx" ON "Sighting"("authorKey");

-- CreateIndex
CREATE INDEX "Sighting_hashKey_idx" ON "Sighting"("hashKey");

-- CreateIndex
CREATE INDEX "Sighting_hash_idx" ON "Sighting"("hash");

-- CreateIndex
CREATE INDEX "Sighting_syzbotIds_idx" ON "Sighting" USING GIN ("syzbotIds");

-- CreateIndex
CREATE INDEX "PostingSighting_sightingId_idx" ON "PostingSighting"("sightingId");

-- CreateIndex
CREATE INDEX "FateDecision_postingId_idx" ON "FateDecision"("postingId");

-- CreateIndex
CREATE INDEX "FateDecision_batch_idx" ON "FateDecision"("batch");

-- CreateIndex
CREATE UNIQUE INDEX "Tree_name_key" ON "Tree"("name");

-- CreateIndex
CREATE INDEX "BackportNeed_treeId_idx" ON "BackportNeed"("treeId");

-- CreateIndex
CREATE INDEX "Patch_titleKey_idx" ON "Patch"("titleKey");

-- CreateIndex
CREATE INDEX "Patch_authorKey_idx" ON "Patch"("authorKey");

-- CreateIndex
CREATE INDEX "Series_fate_lastActivityAt_idx" ON "Series"("fate", "lastActivityAt");

-- AddForeignKey
ALTER TABLE "Sighting" ADD CONSTRAINT "Sighting_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Message"("messageId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Sighting" ADD CONSTRAINT "Sighting_treeId_fkey" FOREIGN KEY ("treeId") REFERENCES "Tree"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Sighting" ADD CONSTRAINT "Sighting_evidenceId_fkey" FOREIGN KEY ("evidenceId") REFERENCES "Evidence"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PostingSighting" ADD CONSTRAINT "PostingSighting_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PostingSighting" ADD CONSTRAINT "PostingSighting_sightingId_fkey" FOREIGN KEY ("sightingId") REFERENCES "Sighting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FateDecision" ADD CONSTRAINT "FateDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TreeQuestion" ADD CONSTRAINT "TreeQuestion_treeId_fkey" FOREIGN KEY ("treeId") REFERENCES "Tree"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BackportNeed" ADD CONSTRAINT "BackportNeed_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BackportNeed" ADD CONSTRAINT "BackportNeed_treeId_fkey" FOREIGN KEY ("treeId") REFERENCES "Tree"("id") ON DELETE CASCADE ON UPDATE CASCADE;
