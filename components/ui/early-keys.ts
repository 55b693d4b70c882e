// Keys that are pressed while a page or a part of it loads wait for it, as type-ahead does in a terminal.

const LONGEST_WAIT_MS = 5000;

const RETRY_MS = 50;

const waiting: KeyboardEvent[] = [];

function isLoading(): boolean {
  return (
    !document.documentElement.hasAttribute("data-ready") || document.querySelector("main [aria-busy=true]") !== null
  );
}

/** Call for a key that no field takes. It is dropped again if a shortcut does. */
export function keepIfEarly(event: KeyboardEvent): void {
  const isPlain = event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
  if (!event.isTrusted || !isPlain || !isLoading()) return;
  waiting.push(event);
  replayEarlyKeys();
}

function replayNext(): void {
  const [event] = waiting;
  if (!event) return;
  const { key, code, shiftKey } = event;
  const again = new KeyboardEvent("keydown", { key, code, shiftKey, bubbles: true, cancelable: true });
  const isSpent = event.defaultPrevented || performance.now() - event.timeStamp > LONGEST_WAIT_MS;
  if (!isSpent) (document.activeElement ?? document.body).dispatchEvent(again);
  const mustWait = !isSpent && !again.defaultPrevented && isLoading();
  if (!mustWait) waiting.shift();
  replayEarlyKeys(mustWait ? RETRY_MS : 0);
}

let scheduled: number | undefined;

/** Call when new shortcuts are bound. One key goes in each turn, so that the page has answered it before the next. */
export function replayEarlyKeys(afterMs = 0): void {
  clearTimeout(scheduled);
  scheduled = window.setTimeout(replayNext, afterMs);
}
