-- AlterTable
ALTER TABLE "PatchworkCheck" DROP CONSTRAINT "PatchworkCheck_pkey",
ADD COLUMN     "sender" TEXT NOT NULL DEFAULT '',
ADD CONSTRAINT "PatchworkCheck_pkey" PRIMARY KEY ("patchKey", "sender", "context");
