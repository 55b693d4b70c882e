-- AlterTable
ALTER TABLE "CostEntry" ADD COLUMN     "currency" TEXT;

-- AlterTable
ALTER TABLE "ImportRun" ADD COLUMN     "notes" JSONB NOT NULL DEFAULT '[]';

-- AlterTable
ALTER TABLE "ModelPrice" ADD COLUMN     "currency" TEXT;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "addresses" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "Receipt" (
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "isDone" BOOLEAN NOT NULL DEFAULT false,
    "reply" JSONB,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Receipt_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "Receipt_receivedAt_idx" ON "Receipt"("receivedAt");

-- Money was in the installation's currency.
UPDATE "ModelPrice" SET currency = coalesce((SELECT value ->> 'currency' FROM "Setting" WHERE key = 'costs'), 'USD');
ALTER TABLE "ModelPrice" ALTER COLUMN "currency" SET NOT NULL;
UPDATE "CostEntry" SET currency = coalesce((SELECT value ->> 'currency' FROM "Setting" WHERE key = 'costs'), 'USD')
WHERE "moneyMicros" IS NOT NULL;

-- An AI reviewer that counted more cached tokens than input had left them out of it.
UPDATE "AiReview" SET "inputTokens" = least("inputTokens"::bigint + "cachedTokens", 2000000000) WHERE "cachedTokens" > "inputTokens";
UPDATE "CostEntry" SET "inputTokens" = least("inputTokens"::bigint + "cachedTokens", 2000000000)
WHERE activity = 'ai_review' AND "cachedTokens" > "inputTokens";
