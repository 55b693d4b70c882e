-- DropIndex
DROP INDEX "Cluster_triage_idx";

-- AlterTable
ALTER TABLE "Bug" ADD COLUMN     "circleId" INTEGER,
ADD COLUMN     "importIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[];

-- AlterTable
ALTER TABLE "Cluster" ADD COLUMN     "circleId" INTEGER;

-- AlterTable
ALTER TABLE "Evidence" ADD COLUMN     "importIds" INTEGER[] DEFAULT ARRAY[0]::INTEGER[],
ADD COLUMN     "mailId" TEXT;

-- AlterTable
ALTER TABLE "ImportRun" ADD COLUMN     "aliveAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "circleId" INTEGER,
ADD COLUMN     "principal" TEXT,
ADD COLUMN     "sourceId" INTEGER,
ADD COLUMN     "undoneAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Message" ADD COLUMN     "circleId" INTEGER,
ADD COLUMN     "importIds" INTEGER[] DEFAULT ARRAY[0]::INTEGER[];

-- AlterTable
ALTER TABLE "Posting" ADD COLUMN     "circleId" INTEGER;

-- AlterTable
ALTER TABLE "Report" ADD COLUMN     "importIds" INTEGER[] DEFAULT ARRAY[0]::INTEGER[],
ADD COLUMN     "mailId" TEXT;

-- AlterTable
ALTER TABLE "Reproducer" ADD COLUMN     "importIds" INTEGER[] DEFAULT ARRAY[0]::INTEGER[];

-- AlterTable
ALTER TABLE "Series" ADD COLUMN     "circleId" INTEGER;

-- AlterTable
ALTER TABLE "Source" ADD COLUMN     "circleId" INTEGER;

-- CreateTable
CREATE TABLE "Circle" (
    "id" SERIAL NOT NULL,
    "owner" TEXT NOT NULL,
    "ownerName" TEXT NOT NULL,
    "members" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "intakeOf" TEXT,

    CONSTRAINT "Circle_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeletedItem" (
    "hash" TEXT NOT NULL,
    "deletedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DeletedItem_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE UNIQUE INDEX "Circle_intakeOf_key" ON "Circle"("intakeOf");

-- CreateIndex
CREATE INDEX "Circle_owner_idx" ON "Circle"("owner");

-- CreateIndex
CREATE INDEX "Circle_members_idx" ON "Circle" USING GIN ("members");

-- CreateIndex
CREATE INDEX "Bug_circleId_idx" ON "Bug"("circleId");

-- CreateIndex
CREATE INDEX "Cluster_triage_idx" ON "Cluster"("status", "impact", "hasReproducer", "lastSeenAt", "isRecurrence", "arrivedAt", "circleId");

-- CreateIndex
CREATE UNIQUE INDEX "ImportRun_sourceId_key" ON "ImportRun"("sourceId");

-- CreateIndex
CREATE INDEX "Message_circleId_idx" ON "Message"("circleId");

-- CreateIndex
CREATE INDEX "Posting_circleId_idx" ON "Posting"("circleId");

-- CreateIndex
CREATE INDEX "Series_circleId_idx" ON "Series"("circleId");

-- AddForeignKey
ALTER TABLE "Bug" ADD CONSTRAINT "Bug_circleId_fkey" FOREIGN KEY ("circleId") REFERENCES "Circle"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImportRun" ADD CONSTRAINT "ImportRun_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImportRun" ADD CONSTRAINT "ImportRun_circleId_fkey" FOREIGN KEY ("circleId") REFERENCES "Circle"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Message" ADD CONSTRAINT "Message_circleId_fkey" FOREIGN KEY ("circleId") REFERENCES "Circle"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Source" ADD CONSTRAINT "Source_circleId_fkey" FOREIGN KEY ("circleId") REFERENCES "Circle"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- A bug that was only named must outlast the undoing of an import that brings its first report.
UPDATE "Bug" SET "importIds" = '{0}' WHERE "reportCount" = 0;

UPDATE "Report" report SET "mailId" = mail."messageId" FROM "Message" mail
WHERE report.source IN ('mail', 'syzbot-mail') AND report.url = 'https://lore.kernel.org/all/' || mail."messageId" || '/';
