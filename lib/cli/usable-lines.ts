import { type Rejection, RejectionLog } from "@/lib/input/rejection";
import { EXIT, printNotice } from "./output";

/** Reports the lines that cannot be read, which sets the exit status, and gives the rest. */
export async function* usableLines<Line>(
  items: AsyncIterable<{ line: Line } | { rejection: Rejection }>,
): AsyncGenerator<Line> {
  const rejections = new RejectionLog(printNotice);
  try {
    for await (const item of items) {
      if ("line" in item) yield item.line;
      else {
        rejections.add(item.rejection);
        process.exitCode = EXIT.rejected;
      }
    }
  } finally {
    rejections.finish();
  }
}
