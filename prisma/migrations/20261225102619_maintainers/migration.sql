-- CreateTable
CREATE TABLE "MaintainerSection" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "status" TEXT,
    "maintainers" TEXT[],
    "reviewers" TEXT[],
    "lists" TEXT[],
    "filePatterns" TEXT[],
    "excludedFiles" TEXT[],
    "namePatterns" TEXT[],
    "folders" TEXT[],
    "importedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "MaintainerSection_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "MaintainerSection_folders_idx" ON "MaintainerSection" USING GIN ("folders");
