"use client";

import { type ReactNode, useState } from "react";
import { ApiButton } from "@/components/api/api-form";
import { CopyButton } from "@/components/ui/copy-button";
import { Preformatted } from "@/components/ui/page";
import { API_ROOT } from "@/lib/api/address";

export function FeedForm({ hasFeed }: { hasFeed: boolean }): ReactNode {
  const [address, setAddress] = useState("");
  const show = ({ secret }: { secret: string | null }): void =>
    setAddress(secret ? `${location.origin}${API_ROOT}/feeds/${secret}` : "");
  return (
    <div className="flex flex-col gap-2">
      {address && <Preformatted>{address}</Preformatted>}
      <div className="flex flex-wrap items-center gap-2">
        {address && <CopyButton text={address} label="Copy it: it is not shown again" />}
        <ApiButton
          path="/account/feed"
          onDone={show}
          confirm={hasFeed ? "The old address will stop working." : undefined}
        >
          {hasFeed ? "Replace the address" : "Make an address"}
        </ApiButton>
        {hasFeed && (
          <ApiButton method="DELETE" path="/account/feed" onDone={show} done="The feed is revoked.">
            Revoke
          </ApiButton>
        )}
      </div>
    </div>
  );
}
