-- AlterTable
ALTER TABLE "Bug" ALTER COLUMN "type" SET DEFAULT 'other';
