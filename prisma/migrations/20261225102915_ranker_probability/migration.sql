-- AlterTable
ALTER TABLE "Suggestion" ADD COLUMN     "rankerProbability" DOUBLE PRECISION;
