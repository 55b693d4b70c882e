-- AlterTable
ALTER TABLE "DeskCheck" ADD COLUMN     "checkedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "contentHash" TEXT NOT NULL,
ADD COLUMN     "gatesVersion" INTEGER NOT NULL,
ADD COLUMN     "measurements" JSON NOT NULL,
ADD COLUMN     "metrics" JSON NOT NULL,
ADD COLUMN     "problem" TEXT,
ADD COLUMN     "treeFiles" INTEGER,
ALTER COLUMN "verdict" DROP NOT NULL;

-- AlterTable
ALTER TABLE "GateOverrule" ADD COLUMN     "actorName" TEXT NOT NULL,
ADD COLUMN     "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "gate" TEXT NOT NULL,
ADD COLUMN     "reason" TEXT NOT NULL,
ADD COLUMN     "withdrawnAt" TIMESTAMPTZ(3),
ADD COLUMN     "withdrawnByName" TEXT;

-- CreateTable
CREATE TABLE "GateThresholds" (
    "subsystem" TEXT NOT NULL,
    "thresholds" JSON NOT NULL,
    "actorName" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GateThresholds_pkey" PRIMARY KEY ("subsystem")
);

-- CreateIndex
CREATE INDEX "GateOverrule_postingId_idx" ON "GateOverrule"("postingId");
