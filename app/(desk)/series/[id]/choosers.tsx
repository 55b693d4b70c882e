"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { useReply } from "@/components/api/use-lookup";
import { Button } from "@/components/ui/button";
import { useCloseDialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/page";
import { showToast } from "@/components/ui/toast";
import { useDecideVersions } from "./version-button";

type Props = {
  list: "GET /series" | "GET /clusters";
  label: string;
  query: string;
  exceptId?: number;
  verb: string;
  choose: (id: number) => Promise<unknown>;
};

function Chooser({ list, label, query, exceptId, verb, choose }: Props): ReactNode {
  const [text, setText] = useState(query);
  const found = useReply(list, { q: text, perPage: 10 });
  const { run, isPending, error } = useAction("inline");
  const close = useCloseDialog();
  const items = found.latest?.items.filter(({ id }) => id !== exceptId);
  const problem = error ?? found.error;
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
        {items?.map(({ id, title, ...item }) => (
          <li key={id} className="flex items-center justify-between gap-3 py-1.5">
            <span className="wrap-anywhere">
              {title} {"version" in item && <span className="text-muted">v{item.version}</span>}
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
  const join = (otherId: number): Promise<void> =>
    decide({ route: "POST /series/{id}/join", input: { id: seriesId, otherId } }, "Joined.");
  return (
    <Chooser
      list="GET /series"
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
    await callApi("PUT /clusters/{id}/candidates/{postingId}", { id: clusterId, postingId });
    showToast({ message: "Linked." });
  };
  return <Chooser list="GET /clusters" label="Title, function or syzbot id" query="" verb="Link" choose={link} />;
}
