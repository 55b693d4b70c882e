-- CreateEnum
CREATE TYPE "CostActivity" AS ENUM ('writing', 'drafting', 'review', 'checking', 'follow_up', 'ai_review');

-- CreateEnum
CREATE TYPE "FindingClass" AS ENUM ('spec', 'security', 'uapi', 'architecture', 'data_path', 'structure', 'tests', 'other');

-- CreateEnum
CREATE TYPE "FindingSeverity" AS ENUM ('low', 'medium', 'high', 'critical');

-- CreateEnum
CREATE TYPE "FindingStatus" AS ENUM ('unverified', 'confirmed', 'false', 'pre_existing', 'same_as_human');

-- AlterTable
ALTER TABLE "CostEntry" ADD COLUMN     "activity" "CostActivity" NOT NULL,
ADD COLUMN     "cachedTokens" INTEGER,
ADD COLUMN     "findingVerdictId" INTEGER,
ADD COLUMN     "importKey" TEXT,
ADD COLUMN     "spentBy" TEXT;

-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "blocker" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "detail" TEXT,
ADD COLUMN     "file" TEXT,
ADD COLUMN     "findingClass" "FindingClass",
ADD COLUMN     "line" INTEGER,
ADD COLUMN     "quote" TEXT,
ADD COLUMN     "sameAsId" INTEGER,
ADD COLUMN     "verdict" "FindingStatus" NOT NULL DEFAULT 'unverified',
DROP COLUMN "severity",
ADD COLUMN     "severity" "FindingSeverity" NOT NULL;

-- AlterTable
ALTER TABLE "FindingVerdict" ADD COLUMN     "actorName" TEXT NOT NULL,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "note" TEXT,
ADD COLUMN     "sameAsId" INTEGER,
ADD COLUMN     "verdict" "FindingStatus" NOT NULL,
ADD COLUMN     "withdrawnAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Guidance" ADD COLUMN     "note" TEXT;

-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "followUp" TEXT,
ADD COLUMN     "patchNumbers" INTEGER[] DEFAULT ARRAY[]::INTEGER[];

-- CreateTable
CREATE TABLE "ModelPrice" (
    "model" TEXT NOT NULL,
    "inputMicros" BIGINT NOT NULL,
    "outputMicros" BIGINT NOT NULL,
    "cachedMicros" BIGINT,

    CONSTRAINT "ModelPrice_pkey" PRIMARY KEY ("model")
);

-- CreateTable
CREATE TABLE "AiReview" (
    "importKey" TEXT NOT NULL,
    "reviewer" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cachedTokens" INTEGER,
    "claims" JSONB NOT NULL,
    "reviewedAt" TIMESTAMPTZ(3),
    "applied" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "AiReview_pkey" PRIMARY KEY ("importKey")
);

-- CreateIndex
CREATE INDEX "AiReview_applied_messageId_idx" ON "AiReview"("applied", "messageId");

-- CreateIndex
CREATE UNIQUE INDEX "CostEntry_findingVerdictId_key" ON "CostEntry"("findingVerdictId");

-- CreateIndex
CREATE UNIQUE INDEX "CostEntry_importKey_key" ON "CostEntry"("importKey");

-- CreateIndex
CREATE INDEX "CostEntry_reviewId_idx" ON "CostEntry"("reviewId");

-- CreateIndex
CREATE INDEX "Finding_patchId_idx" ON "Finding"("patchId");

-- CreateIndex
CREATE INDEX "Finding_messageId_idx" ON "Finding"("messageId");

-- CreateIndex
CREATE INDEX "Finding_sameAsId_idx" ON "Finding"("sameAsId");

-- CreateIndex
CREATE INDEX "Finding_byAi_verdict_idx" ON "Finding"("byAi", "verdict");

-- CreateIndex
CREATE INDEX "FindingVerdict_findingId_idx" ON "FindingVerdict"("findingId");

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_findingVerdictId_fkey" FOREIGN KEY ("findingVerdictId") REFERENCES "FindingVerdict"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_sameAsId_fkey" FOREIGN KEY ("sameAsId") REFERENCES "Finding"("id") ON DELETE SET NULL ON UPDATE CASCADE;
