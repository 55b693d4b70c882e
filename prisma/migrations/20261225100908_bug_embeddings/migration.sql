-- AlterTable
ALTER TABLE "BugEmbedding" DROP CONSTRAINT "BugEmbedding_pkey",
ADD COLUMN     "fingerprint" TEXT NOT NULL,
ADD COLUMN     "id" SERIAL NOT NULL,
ADD COLUMN     "isQueued" BOOLEAN NOT NULL DEFAULT false,
ADD CONSTRAINT "BugEmbedding_pkey" PRIMARY KEY ("id");

-- CreateIndex
CREATE UNIQUE INDEX "BugEmbedding_bugId_key" ON "BugEmbedding"("bugId");

-- CreateIndex
CREATE INDEX "BugEmbedding_isQueued_idx" ON "BugEmbedding"("isQueued");
