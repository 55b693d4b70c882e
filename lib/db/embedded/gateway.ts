import { createServer, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { PGlite } from "@electric-sql/pglite";
import { messageOf } from "@/lib/errors";
import { isSuspended } from "@/lib/input/process-state";
import { logFailure } from "@/lib/server/log";

// PGlite has a single session. The gateway speaks Postgres's wire protocol to many clients and lends that session
// to one at a time, from its first message until the backend is idle again, so transactions never interleave.

type Message = { type: string; bytes: Buffer };

const STARTUP = "startup";
const TERMINATE = "X";
const FLUSH = "H";
/** After these, the client waits for an answer: Sync, Query and Flush. */
const AWAITS_REPLY = new Set(["S", "Q", FLUSH, STARTUP]);
/** The last byte of ReadyForQuery when no transaction is open. */
const IDLE = "I".charCodeAt(0);
/** Requests for TLS, GSS or cancellation have this in place of a protocol version. */
const SPECIAL_REQUEST = 1234;
const CLIENT_LEFT = new Set(["ECONNRESET", "EPIPE", "ERR_STREAM_PREMATURE_CLOSE"]);
const SYNC = Buffer.from([0x53, 0, 0, 0, 4]);
const SUSPENSION_CHECK_MS = 1000;
const BEGIN = /^Q.{4}BEGIN/s;
/** A turn this long is a batch's. The next transaction then waits for a lull in the pages' queries, but only so long. */
const BATCH = { turnMs: 50, lullMs: 50, patienceMs: 600 };

/** The error that a server sends before it hangs up. */
export function farewell(reason: string): Buffer {
  const code = reason.includes("No space left on device") ? "53100" : "57P02";
  const message = Buffer.from(`E....SFATAL\0C${code}\0M${reason}\0\0`);
  message.writeInt32BE(message.length - 1, 1);
  return message;
}

async function* readMessages(socket: Socket): AsyncGenerator<Message> {
  let chunks: Buffer[] = [];
  let length = 0;
  let needed = 0;
  let started = false;
  for await (const chunk of socket) {
    chunks.push(chunk);
    length += chunk.length;
    // Joining only when a whole message is there keeps a large insert linear.
    if (length < needed) continue;
    let rest = Buffer.concat(chunks);
    while (true) {
      const typeBytes: number = started ? 1 : 0;
      needed = rest.length < typeBytes + 4 ? typeBytes + 4 : typeBytes + rest.readInt32BE(typeBytes);
      if (needed < typeBytes + 4) return;
      if (rest.length < needed) break;
      const bytes = rest.subarray(0, needed);
      rest = rest.subarray(needed);
      if (!started && bytes.readInt16BE(4) === SPECIAL_REQUEST) {
        socket.write("N");
        continue;
      }
      yield { type: started ? bytes.toString("latin1", 0, 1) : STARTUP, bytes };
      started = true;
    }
    chunks = [rest];
    length = rest.length;
  }
}

class Session {
  private lastInLine = Promise.resolve();
  private batchEndedAt = 0;
  private queriedAt = 0;
  private pageQueries = 0;
  waiting = 0;

  constructor(private readonly backend: PGlite) {}

  /** A page asks its queries one after another, and would otherwise wait for a whole batch before each. */
  private async letPagesFinish(): Promise<void> {
    const since = (time: number): number => performance.now() - time;
    while (
      since(this.batchEndedAt) < BATCH.patienceMs &&
      (this.pageQueries > 0 || since(this.queriedAt) < BATCH.lullMs)
    )
      await sleep(5);
  }

  /** Resolves, in order of asking, to the function that gives the session back. */
  async borrow(isTransaction: boolean, isPages: boolean): Promise<() => void> {
    if (isTransaction) await this.letPagesFinish();
    const turn = this.lastInLine;
    let giveBack = (): void => {};
    this.lastInLine = new Promise((resolve) => {
      giveBack = resolve;
    });
    const isPage = isPages && !isTransaction;
    this.waiting++;
    if (isPage) this.pageQueries++;
    await turn;
    this.waiting--;
    const lentAt = performance.now();
    return () => {
      if (isPage) this.pageQueries--;
      if (isPage) this.queriedAt = performance.now();
      else if (performance.now() - lentAt > BATCH.turnMs) this.batchEndedAt = performance.now();
      giveBack();
    };
  }

  async send(bytes: Buffer): Promise<Buffer[]> {
    const replies: Buffer[] = [];
    await this.backend.execProtocolRawStream(new Uint8Array(bytes), {
      onRawData: (data) => replies.push(Buffer.from(data)),
    });
    return replies;
  }

  async abandonTransaction(): Promise<void> {
    await this.send(SYNC);
    await this.backend.exec("ROLLBACK");
  }
}

/**
 * Hangs up on a client that keeps others waiting while its process is suspended. Time alone is no sign of that: a
 * backup or a restore may rightly be silent for minutes.
 */
function watchForSuspension(session: Session, socket: Socket, startup: Buffer, holdsSession: () => boolean): void {
  const pid = Number(/\0application_name\0oopsdesk-(\d+)\0/.exec(startup.toString())?.[1]);
  if (!pid || pid === process.pid) return;
  const watch = setInterval(() => {
    if (!holdsSession() || session.waiting === 0 || !isSuspended(pid)) return;
    socket.write(farewell("This command was suspended, so its open transaction was rolled back."));
    socket.destroy();
  }, SUSPENSION_CHECK_MS);
  socket.on("close", () => clearInterval(watch));
}

async function serveClient(session: Session, socket: Socket): Promise<void> {
  let giveBack: (() => void) | undefined;
  let replies: Buffer[] = [];
  let isPages = false;
  try {
    for await (const { type, bytes } of readMessages(socket)) {
      if (type === TERMINATE) return;
      if (type === STARTUP) isPages = bytes.includes(`\0oopsdesk-${process.pid}\0`);
      if (type === STARTUP) watchForSuspension(session, socket, bytes, () => giveBack !== undefined);
      giveBack ??= await session.borrow(BEGIN.test(bytes.toString("latin1", 0, 10)), isPages);
      replies = replies.concat(await session.send(bytes));
      if (!AWAITS_REPLY.has(type)) continue;
      const reply = Buffer.concat(replies);
      replies = [];
      socket.write(reply);
      if (type !== FLUSH && reply.at(-1) === IDLE) {
        giveBack();
        giveBack = undefined;
      }
    }
  } finally {
    socket.destroy();
    if (giveBack) await session.abandonTransaction().finally(giveBack);
  }
}

export function createGateway(backend: Promise<PGlite>): Server {
  const opening = backend.then((opened) => new Session(opened));
  opening.catch(() => {});
  return createServer((socket) => {
    const refuse = (error: unknown): void => void socket.resume().end(farewell(messageOf(error)));
    socket.on("error", () => {});
    opening
      .then((session) => serveClient(session, socket), refuse)
      .catch((error: NodeJS.ErrnoException) => {
        if (!CLIENT_LEFT.has(error.code ?? "")) logFailure("embedded database failed", error);
      });
  });
}
