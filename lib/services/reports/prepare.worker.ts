import { answerInOrder } from "@/lib/ordered-thread";
import { RECORD_PREPARATION, type RecordWork } from "./prepare-record";

await answerInOrder((chunk: RecordWork[]) => chunk.map(RECORD_PREPARATION.prepare));
