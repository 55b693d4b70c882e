"use client";

import { useEffect, useRef, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { showToast } from "@/components/ui/toast";
import type { ReplyOf } from "@/lib/api/routes";
import { messageOf } from "@/lib/errors";
import type { DupMail } from "@/lib/services/suggestions/dup-mails";

export type Comparison = ReplyOf<"GET /clusters/{id}/compare/{otherId}">;
export type Choice = "same" | "different" | "skip";

/** Two clusters, each by one of its bugs. One that the address names is shown even if it has been settled. */
export type Pair = { id: number; otherId: number; isNamed?: boolean };

/** `ids` are the clusters' at the time, the one that keeps its title first. The rest comes with the server's reply. */
export type Answer = { pair: Pair; choice: Choice; ids: [number, number]; clusterId?: number; mails?: DupMail[] };

/** Why a pair could not be loaded. */
type Failure = { error: string };

export type TriageState = {
  /** Undefined once the queue is empty. */
  pair: Pair | undefined;
  /** Undefined while it loads. */
  shown: Comparison | Failure | undefined;
  remaining: number;
  answers: Answer[];
  isSaving: boolean;
  answer: (choice: Choice, ids: Answer["ids"]) => void;
  undo: () => void;
  retry: () => void;
};

const PAIRS_AHEAD = 3;

const isSettled = (found?: Comparison | Failure): boolean =>
  found !== undefined && !("error" in found) && (found.isOneCluster || found.separatedBy !== null);

/** Moves on at once when a pair is answered, and tells the server behind the scenes, in order. */
export function useTriage(given: Pair[], first: Comparison | undefined): TriageState {
  const [pairs] = useState(given);
  const [loaded, setLoaded] = useState(
    () => new Map<Pair | undefined, Comparison | Failure>(first && [[pairs[0], first]]),
  );
  const [answers, setAnswers] = useState<Answer[]>([]);
  const [unsaved, setUnsaved] = useState(0);
  const writes = useRef(Promise.resolve());
  const decisionIds = useRef(new WeakMap<Pair, number>());

  // An answer can settle later pairs too: once A is B and B is C, nobody need be asked about A and C.
  const open = pairs.filter(
    (pair) => !answers.some((answer) => answer.pair === pair) && (pair.isNamed || !isSettled(loaded.get(pair))),
  );
  const wanted = open.slice(0, PAIRS_AHEAD).find((pair) => !loaded.has(pair));

  // A comparison read while an answer is on its way may be out of date when it arrives.
  useEffect(() => {
    if (!wanted || unsaved > 0) return;
    let isWanted = true;
    callApi("GET /clusters/{id}/compare/{otherId}", { id: wanted.id, otherId: wanted.otherId })
      .catch((error) => ({ error: messageOf(error) }))
      .then((found) => isWanted && setLoaded((before) => new Map(before).set(wanted, found)));
    return () => {
      isWanted = false;
    };
  }, [wanted, unsaved]);

  useEffect(() => {
    if (unsaved === 0) return;
    const warn = (event: BeforeUnloadEvent): void => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [unsaved]);

  const write = (send: () => Promise<unknown>, revert: () => void): void => {
    setUnsaved((count) => count + 1);
    writes.current = writes.current
      .then(send)
      .catch((error) => {
        showToast({ message: `Not saved. ${messageOf(error)}`, isError: true });
        revert();
        setLoaded(new Map());
      })
      .then(() => setUnsaved((count) => count - 1));
  };
  const withdraw = (pair: Pair): void => setAnswers((all) => all.filter((answer) => answer.pair !== pair));

  const answer: TriageState["answer"] = (choice, ids) => {
    const [pair] = open;
    if (!pair) return;
    setAnswers((all) => [...all, { pair, choice, ids }]);
    const isTouched = (found: Comparison | Failure): boolean =>
      !("error" in found) && [found.left, found.right].some(({ cluster }) => ids.includes(cluster.id));
    if (choice === "same") setLoaded((before) => new Map([...before].filter(([, found]) => !isTouched(found))));
    write(
      async () => {
        const input = { id: ids[0], otherId: ids[1] };
        if (choice === "skip") return callApi("POST /clusters/{id}/skip", input);
        const { decisionId, clusterId } = await callApi(`POST /clusters/{id}/${choice}`, input);
        decisionIds.current.set(pair, decisionId);
        if (choice !== "same") return;
        const mails = await callApi("GET /clusters/{id}/dup-mails", { id: clusterId }).then(
          ({ items }) => items,
          // The merge stands, and the cluster's page offers the same mails.
          () => [],
        );
        setAnswers((all) => all.map((each) => (each.pair === pair ? { ...each, clusterId, mails } : each)));
      },
      () => withdraw(pair),
    );
  };

  const undo = (): void => {
    const last = answers.at(-1);
    if (!last) return;
    withdraw(last.pair);
    setLoaded(new Map());
    write(
      async () => {
        const [id, otherId] = last.ids;
        const decisionId = decisionIds.current.get(last.pair);
        if (last.choice === "skip") await callApi("POST /clusters/{id}/skip", { id, otherId, skipped: false });
        else if (decisionId) await callApi("POST /decisions/{id}/undo", { id: decisionId });
        decisionIds.current.delete(last.pair);
      },
      // It stands, and leaves the list so that the answers before it can still be undone.
      () => {},
    );
  };

  const [pair] = open;
  const retry = (): void => setLoaded(new Map());
  const shown = pair && loaded.get(pair);
  return { pair, shown, remaining: open.length, answers, isSaving: unsaved > 0, answer, undo, retry };
}
