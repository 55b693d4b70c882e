-- CreateEnum
CREATE TYPE "MatchAnswer" AS ENUM ('accepted', 'rejected', 'open');

-- CreateTable
CREATE TABLE "PatchSignature" (
    "patchId" INTEGER NOT NULL,
    "profile" BYTEA NOT NULL,
    "isSample" BOOLEAN NOT NULL,

    CONSTRAINT "PatchSignature_pkey" PRIMARY KEY ("patchId")
);

-- CreateTable
CREATE TABLE "FixSuggestion" (
    "bugId" INTEGER NOT NULL,
    "patchId" INTEGER NOT NULL,
    "probability" DOUBLE PRECISION NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "FixSuggestion_pkey" PRIMARY KEY ("bugId","patchId")
);

-- CreateTable
CREATE TABLE "RivalSuggestion" (
    "patchId" INTEGER NOT NULL,
    "otherPatchId" INTEGER NOT NULL,
    "probability" DOUBLE PRECISION NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "RivalSuggestion_pkey" PRIMARY KEY ("patchId","otherPatchId")
);

-- CreateTable
CREATE TABLE "MatchDecision" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "bugId" INTEGER,
    "otherPostingId" INTEGER,
    "answer" "MatchAnswer" NOT NULL,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "MatchDecision_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "FixSuggestion_patchId_idx" ON "FixSuggestion"("patchId");

-- CreateIndex
CREATE INDEX "FixSuggestion_createdAt_idx" ON "FixSuggestion"("createdAt");

-- CreateIndex
CREATE INDEX "RivalSuggestion_otherPatchId_idx" ON "RivalSuggestion"("otherPatchId");

-- CreateIndex
CREATE INDEX "MatchDecision_postingId_idx" ON "MatchDecision"("postingId");

-- CreateIndex
CREATE INDEX "MatchDecision_bugId_idx" ON "MatchDecision"("bugId");

-- CreateIndex
CREATE INDEX "MatchDecision_otherPostingId_idx" ON "MatchDecision"("otherPostingId");

-- AddForeignKey
ALTER TABLE "PatchSignature" ADD CONSTRAINT "PatchSignature_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FixSuggestion" ADD CONSTRAINT "FixSuggestion_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FixSuggestion" ADD CONSTRAINT "FixSuggestion_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RivalSuggestion" ADD CONSTRAINT "RivalSuggestion_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RivalSuggestion" ADD CONSTRAINT "RivalSuggestion_otherPatchId_fkey" FOREIGN KEY ("otherPatchId") REFERENCES "Patch"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MatchDecision" ADD CONSTRAINT "MatchDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MatchDecision" ADD CONSTRAINT "MatchDecision_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MatchDecision" ADD CONSTRAINT "MatchDecision_otherPostingId_fkey" FOREIGN KEY ("otherPostingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;
