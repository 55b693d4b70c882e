-- AlterTable
ALTER TABLE "Finding" ADD COLUMN     "suggestedClass" "FindingClass";
