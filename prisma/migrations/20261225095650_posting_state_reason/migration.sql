-- AlterTable
ALTER TABLE "Posting" ADD COLUMN     "stateReason" TEXT NOT NULL DEFAULT '';
