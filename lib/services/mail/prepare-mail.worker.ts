import { answerInOrder } from "@/lib/ordered-thread";
import { MAIL_PREPARATION } from "./prepare-mail";

await answerInOrder((chunk: Uint8Array[]) => Promise.all(chunk.map(MAIL_PREPARATION.prepare)));
