import { encoderStatus } from "@/lib/services/encoder/status";
import { operation } from "../operation";

export const getEncoder = operation("GET /encoder", {
  summary: "See whether the encoder is on, and how many bugs it has embedded",
  // A problem names a folder on the server.
  access: "admin",
  run: (_, { db }) => encoderStatus(db),
});
