-- AlterTable
ALTER TABLE "DeskCheck" DROP COLUMN "verdict";
