-- CreateEnum
CREATE TYPE "MailReading" AS ENUM ('read', 'unsure', 'answered');

-- AlterTable
ALTER TABLE "Candidate" ADD COLUMN     "link" TEXT;

-- AlterTable
ALTER TABLE "Message" ADD COLUMN     "reading" "MailReading";

-- AlterTable
ALTER TABLE "Patch" ADD COLUMN     "touched" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Posting" ADD COLUMN     "links" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "ReportLink" (
    "key" TEXT NOT NULL,
    "reportId" INTEGER NOT NULL,
    "mailId" TEXT,

    CONSTRAINT "ReportLink_pkey" PRIMARY KEY ("key","reportId")
);

-- CreateIndex
CREATE INDEX "ReportLink_reportId_idx" ON "ReportLink"("reportId");

-- CreateIndex
CREATE INDEX "ReportLink_mailId_idx" ON "ReportLink"("mailId");

-- CreateIndex
CREATE INDEX "Message_reading_sentAt_idx" ON "Message"("reading", "sentAt");

-- CreateIndex
CREATE INDEX "Message_subject_trigrams" ON "Message" USING GIN ("subject" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Patch_touched_idx" ON "Patch" USING GIN ("touched");

-- CreateIndex
CREATE INDEX "Posting_links_idx" ON "Posting" USING GIN ("links");

-- AddForeignKey
ALTER TABLE "ReportLink" ADD CONSTRAINT "ReportLink_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ReportLink" ADD CONSTRAINT "ReportLink_mailId_fkey" FOREIGN KEY ("mailId") REFERENCES "Message"("messageId") ON DELETE CASCADE ON UPDATE CASCADE;
