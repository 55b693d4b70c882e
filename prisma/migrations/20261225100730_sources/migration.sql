-- CreateTable
CREATE TABLE "Source" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "config" JSONB NOT NULL,
    "intervalMinutes" INTEGER,
    "dueAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "runId" TEXT,
    "heartbeatAt" TIMESTAMPTZ(3),
    "startedAt" TIMESTAMPTZ(3),
    "lastSuccessAt" TIMESTAMPTZ(3),
    "lastError" TEXT,
    "notice" TEXT,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "added" INTEGER NOT NULL DEFAULT 0,
    "unchanged" INTEGER NOT NULL DEFAULT 0,
    "rejected" INTEGER NOT NULL DEFAULT 0,
    "rejections" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SourceCheckpoint" (
    "sourceId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "SourceCheckpoint_pkey" PRIMARY KEY ("sourceId","key")
);

-- CreateTable
CREATE TABLE "Manager" (
    "name" TEXT NOT NULL,
    "lastCallAt" TIMESTAMPTZ(3) NOT NULL,
    "lastCrashAt" TIMESTAMPTZ(3),
    "lastError" TEXT,
    "lastErrorAt" TIMESTAMPTZ(3),

    CONSTRAINT "Manager_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ManagerCrash" (
    "id" SERIAL NOT NULL,
    "payloadHash" TEXT NOT NULL,
    "payload" BYTEA NOT NULL,
    "manager" TEXT NOT NULL,
    "bugId" INTEGER NOT NULL,
    "hasLog" BOOLEAN NOT NULL,
    "originalTitle" TEXT,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ManagerCrash_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FailedReproduction" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "bugId" INTEGER,
    "payloadHash" TEXT NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "FailedReproduction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KernelBuild" (
    "id" TEXT NOT NULL,
    "kernelRepository" TEXT,
    "kernelCommit" TEXT,
    "configText" TEXT,

    CONSTRAINT "KernelBuild_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Source_key_key" ON "Source"("key");

-- CreateIndex
CREATE UNIQUE INDEX "ManagerCrash_payloadHash_key" ON "ManagerCrash"("payloadHash");

-- CreateIndex
CREATE INDEX "ManagerCrash_bugId_receivedAt_idx" ON "ManagerCrash"("bugId", "receivedAt");

-- CreateIndex
CREATE INDEX "FailedReproduction_bugId_idx" ON "FailedReproduction"("bugId");

-- CreateIndex
CREATE INDEX "FailedReproduction_title_idx" ON "FailedReproduction"("title");

-- AddForeignKey
ALTER TABLE "SourceCheckpoint" ADD CONSTRAINT "SourceCheckpoint_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ManagerCrash" ADD CONSTRAINT "ManagerCrash_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FailedReproduction" ADD CONSTRAINT "FailedReproduction_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;
