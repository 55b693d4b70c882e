-- CreateEnum
CREATE TYPE "RevealFactor" AS ENUM ('never_hidden', 'kernel_commit', 'syscall_description', 'blocking_bug', 'syzkaller_commit', 'sanitizer_commit');

-- AlterTable
ALTER TABLE "Reveal" ADD COLUMN     "actorName" TEXT NOT NULL,
ADD COLUMN     "introducedAt" TIMESTAMPTZ(3),
ADD COLUMN     "note" TEXT,
DROP COLUMN "factor",
ADD COLUMN     "factor" "RevealFactor" NOT NULL;

-- CreateTable
CREATE TABLE "KnownCommit" (
    "mention" TEXT NOT NULL,
    "hash" TEXT,
    "title" TEXT,
    "committedAt" TIMESTAMPTZ(3),
    "firstRelease" TEXT,
    "fixes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "treeState" TEXT NOT NULL,

    CONSTRAINT "KnownCommit_pkey" PRIMARY KEY ("mention")
);

-- CreateTable
CREATE TABLE "FixPresence" (
    "fixHash" TEXT NOT NULL,
    "kernel" TEXT NOT NULL,
    "holds" BOOLEAN,
    "treeState" TEXT NOT NULL,

    CONSTRAINT "FixPresence_pkey" PRIMARY KEY ("fixHash","kernel")
);
