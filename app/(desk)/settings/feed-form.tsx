"use client";

import { type ReactNode, useState } from "react";
import { ApiButton } from "@/components/api/api-form";
import { CopyButton } from "@/components/ui/copy-button";
import { Preformatted } from "@/components/ui/page";
import { apiAddress } from "@/lib/api/address";
import type { ReplyOf } from "@/lib/api/routes";

export function FeedForm({ hasFeed }: { hasFeed: boolean }): ReactNode {
  const [address, setAddress] = useState("");
  const show = ({ secret }: ReplyOf<"POST /account/feed">): void =>
    setAddress(secret ? location.origin + apiAddress("GET /feeds/{secret}", { secret }) : "");
  return (
    <div className="flex flex-col gap-2">
      {address && <Preformatted>{address}</Preformatted>}
      <div className="flex flex-wrap items-center gap-2">
        {address && <CopyButton text={address} label="Copy it: it is not shown again" />}
        <ApiButton
          route="POST /account/feed"
          onDone={show}
          confirm={hasFeed ? "The old address will stop working." : undefined}
        >
          {hasFeed ? "Replace the address" : "Make an address"}
        </ApiButton>
        {hasFeed && (
          <ApiButton route="DELETE /account/feed" onDone={show} done="The feed is revoked.">
            Revoke
          </ApiButton>
        )}
      </div>
    </div>
  );
}
