-- AlterTable
ALTER TABLE "Bug" ADD COLUMN     "frames" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateIndex
CREATE INDEX "Bug_frames_idx" ON "Bug" USING GIN ("frames");
