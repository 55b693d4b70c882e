-- AlterTable
ALTER TABLE "Message" ADD COLUMN     "isSample" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "Message_rulesVersion_idx" ON "Message"("rulesVersion");
