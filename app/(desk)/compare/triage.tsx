"use client";

import { ArrowLeftRight, Check, SkipForward, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Likelihood } from "@/components/suggestions/likelihood";
import { ReasonList } from "@/components/suggestions/reason-list";
import { Button, ButtonLink, buttonClass } from "@/components/ui/button";
import { KeyHint } from "@/components/ui/dialog";
import { EmptyState, Notice, Panel } from "@/components/ui/page";
import { useShortcuts } from "@/components/ui/shortcuts";
import { Time } from "@/components/ui/time";
import { useQueryHref } from "@/components/ui/use-query";
import { formatCount } from "@/lib/text/count";
import { AlignedStacksView } from "./aligned-stacks";
import { LastAnswer } from "./last-answer";
import { SideHeading } from "./side-heading";
import { type Choice, type Comparison, type Pair, type TriageState, useTriage } from "./use-triage";

/** Queues that were shown before. Back brings one again as it was, until the page has been fetched anew. */
const used = new Set<number>();

type Props = { drawing: number; pairs: Pair[]; first: Comparison | undefined; mayBeMore: boolean; canDecide: boolean };

/** A key that is held down must not answer pair after pair. */
function useIsKeyHeld(): () => boolean {
  const isHeld = useRef(false);
  useEffect(() => {
    const track = (event: KeyboardEvent): void => {
      isHeld.current = event.repeat;
    };
    window.addEventListener("keydown", track, { capture: true });
    return () => window.removeEventListener("keydown", track, { capture: true });
  }, []);
  return () => isHeld.current;
}

function Standing({ isOneCluster, separatedBy, fixNote }: Comparison): ReactNode {
  if (isOneCluster) return <Notice tone="good">These are in one cluster. To part them, split it on its page.</Notice>;
  if (!separatedBy) return fixNote && <Notice tone="good">{fixNote}</Notice>;
  return (
    <Notice tone="warn">
      {separatedBy.actorName} decided on <Time at={separatedBy.decidedAt} /> that these are different
      {separatedBy.reason && `: ${separatedBy.reason}`}. Answering “Same” overrules that.
    </Notice>
  );
}

type PairProps = Pick<TriageState, "answer"> & { comparison: Comparison; canDecide: boolean; counter: string };

function PairView({ comparison, answer, canDecide, counter }: PairProps): ReactNode {
  const { left, right, isOneCluster, separatedBy } = comparison;
  const [keepsLeft, setKeepsLeft] = useState(false);
  const isKeyHeld = useIsKeyHeld();
  const [kept, duplicate] = keepsLeft ? [left, right] : [right, left];
  const give = (choice: Choice) => (): void => answer(choice, [kept.cluster.id, duplicate.cluster.id]);
  const canMerge = canDecide && !isOneCluster && left.cluster.isSample === right.cluster.isSample;
  const actions = [
    canMerge && { keys: "s", label: "Same", icon: <Check />, run: give("same") },
    canMerge && !separatedBy && { keys: "d", label: "Different", icon: <X />, run: give("different") },
    { keys: "n", label: "Skip", icon: <SkipForward />, run: give("skip") },
    canMerge && { keys: "t", label: "Keep other title", icon: <ArrowLeftRight />, run: () => setKeepsLeft(!keepsLeft) },
  ].filter((action) => action !== false);
  useShortcuts(actions.map(({ keys, label, run }) => ({ keys, label, run: () => isKeyHeld() || run() })));

  return (
    <section aria-label="Pair" className="min-w-0 rounded-lg border bg-surface">
      <div className="z-10 flex flex-wrap items-center gap-2 rounded-t-lg border-b bg-surface px-3 py-2 md:sticky md:top-0 lg:top-12">
        {actions.map(({ keys, label, icon, run }) => (
          <Button
            key={keys}
            variant={keys === "s" ? "primary" : keys === "t" ? "quiet" : "plain"}
            aria-keyshortcuts={keys}
            // The second click of a double click would land on the next pair.
            onClick={(event) => event.detail > 1 || run()}
          >
            {icon} {label} <KeyHint keys={keys} />
          </Button>
        ))}
        <span className="ml-auto flex items-center gap-3 text-muted text-xs tabular-nums">
          <Likelihood probability={comparison.probability} basis={comparison.basis} />
          {counter}
        </span>
      </div>
      <div className="grid grid-cols-2 divide-x">
        <SideHeading side={left} keepsTitle={canMerge && keepsLeft} />
        <SideHeading side={right} keepsTitle={canMerge && !keepsLeft} />
      </div>
      <div className="flex flex-col gap-2 border-t p-3">
        <Standing {...comparison} />
        <ReasonList reasons={comparison.reasons} />
      </div>
      <AlignedStacksView stacks={comparison.stacks} />
    </section>
  );
}

function QueueEnd({ mayBeMore, hasAnswers }: { mayBeMore: boolean; hasAnswers: boolean }): ReactNode {
  const address = useQueryHref()({ a: null, b: null });
  return (
    <Panel>
      <EmptyState
        title={hasAnswers ? "That was the last pair" : "No likely duplicates wait for a decision"}
        description={
          "New crashes are compared with every known bug as they arrive. Pairs that are less likely, skipped, or " +
          "resolved on both sides are left out here, and still show on their clusters' pages."
        }
        actions={
          <>
            {mayBeMore && (
              <a className={buttonClass({ variant: "primary" })} href={address}>
                Look for more
              </a>
            )}
            <ButtonLink href="/">Go to the inbox</ButtonLink>
          </>
        }
      />
    </Panel>
  );
}

export function Triage({ drawing, pairs, first, mayBeMore, canDecide }: Props): ReactNode {
  const { pair, shown, remaining, answers, isSaving, answer, undo, retry } = useTriage(pairs, first);
  const [isOutdated] = useState(() => used.has(drawing));
  useEffect(() => {
    used.add(drawing);
  }, [drawing]);
  const content = (): ReactNode => {
    if (!pair) return <QueueEnd mayBeMore={mayBeMore} hasAnswers={answers.length > 0} />;
    if (!shown || isOutdated) {
      return (
        <p aria-busy className="grid h-96 place-items-center rounded-lg border bg-surface text-muted">
          {isSaving ? "Waiting for the server to save your answer…" : "Loading the pair…"}
        </p>
      );
    }
    if ("error" in shown) {
      const again = <Button onClick={retry}>Try again</Button>;
      return <EmptyState title="This pair could not be loaded" description={shown.error} actions={again} />;
    }
    const counter = `${formatCount(remaining)}${mayBeMore ? "+" : ""} to go`;
    const key = `${pair.id}-${pair.otherId}`;
    return <PairView key={key} comparison={shown} answer={answer} canDecide={canDecide} counter={counter} />;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new pair is read from its top
  useEffect(() => {
    window.scrollTo({ top: 0 });
  }, [pair]);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <LastAnswer answers={answers} isSaving={isSaving} undo={undo} />
      {content()}
    </div>
  );
}
