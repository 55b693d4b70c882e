"use client";

import { type ReactNode, useEffect, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { showToast } from "@/components/ui/toast";
import { messageOf } from "@/lib/errors";
import { useDecideVersions } from "./version-button";

type Choice = { id: number; title: string; version?: number };

type Props = {
  listPath: string;
  label: string;
  query: string;
  exceptId?: number;
  verb: string;
  choose: (id: number) => Promise<unknown>;
};

const TYPING_PAUSE_MS = 200;

function Chooser({ listPath, label, query, exceptId, verb, choose }: Props): ReactNode {
  const [text, setText] = useState(query);
  const [found, setFound] = useState<{ items: Choice[]; failure?: string }>();
  const { run, isPending, error } = useAction("inline");
  const close = useCloseDialog();
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const path = `${listPath}?${new URLSearchParams({ q: text, perPage: "10" })}`;
      const page = await callApi<{ items: Choice[] }>("GET", path).catch((cause) => ({
        items: [],
        failure: messageOf(cause),
      }));
      if (isCurrent) setFound(page);
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [listPath, text]);
  const items = found?.items.filter(({ id }) => id !== exceptId);
  const problem = error ?? found?.failure;
  return (
    <>
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {problem && <Notice tone="bad">{problem}</Notice>}
      {items?.length === 0 && <p className="text-muted">Nothing matches.</p>}
      <ul className="divide-y">
        {items?.map(({ id, title, version }) => (
          <li key={id} className="flex items-center justify-between gap-3 py-1.5">
            <span className="wrap-anywhere">
              {title} {version && <span className="text-muted">v{version}</span>}
            </span>
            <Button
              small
              disabled={isPending}
              aria-label={`${verb} ${title}`}
              onClick={() => run(() => choose(id).then(close))}
            >
              {verb}
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}

export function SeriesChooser({ seriesId, author }: { seriesId: number; author: string }): ReactNode {
  const decide = useDecideVersions();
  const join = (otherId: number): Promise<void> => decide(`/series/${seriesId}/join`, { otherId }, "Joined.");
  return (
    <Chooser
      listPath="/series"
      label="Title, author or Message-ID"
      query={author}
      exceptId={seriesId}
      verb="Join"
      choose={join}
    />
  );
}

export function ClusterChooser({ postingId }: { postingId: number }): ReactNode {
  const link = async (clusterId: number): Promise<void> => {
    await callApi("PUT", `/clusters/${clusterId}/candidates/${postingId}`);
    showToast({ message: "Linked." });
  };
  return <Chooser listPath="/clusters" label="Title, function or syzbot id" query="" verb="Link" choose={link} />;
}
