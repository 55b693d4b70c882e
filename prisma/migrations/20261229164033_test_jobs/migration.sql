-- CreateEnum
CREATE TYPE "TestJobStatus" AS ENUM ('queued', 'running', 'done', 'stopped', 'failed');

-- AlterTable
ALTER TABLE "TestRun" ADD COLUMN     "problem" TEXT,
ADD COLUMN     "testJobId" INTEGER;

-- CreateTable
CREATE TABLE "TestJob" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "postingId" INTEGER NOT NULL,
    "status" "TestJobStatus" NOT NULL DEFAULT 'queued',
    "message" TEXT,
    "steps" JSONB NOT NULL DEFAULT '[]',
    "actorName" TEXT NOT NULL,
    "tokenId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "aliveAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "TestJob_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "TestJob_bugId_idx" ON "TestJob"("bugId");

-- CreateIndex
CREATE INDEX "TestJob_postingId_idx" ON "TestJob"("postingId");

-- CreateIndex
CREATE INDEX "TestJob_status_idx" ON "TestJob"("status");

-- CreateIndex
CREATE INDEX "TestRun_testJobId_idx" ON "TestRun"("testJobId");

-- AddForeignKey
ALTER TABLE "TestRun" ADD CONSTRAINT "TestRun_testJobId_fkey" FOREIGN KEY ("testJobId") REFERENCES "TestJob"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestJob" ADD CONSTRAINT "TestJob_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestJob" ADD CONSTRAINT "TestJob_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;
