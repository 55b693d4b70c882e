import type { ReactNode } from "react";
import { AddressForm } from "@/components/address-form";
import { ApiButton } from "@/components/api/api-form";
import { FollowForm } from "@/components/follow-form";
import type { Viewer } from "@/lib/auth/session";
import { readAccount } from "@/lib/services/access/account";
import { offeredSubsystems } from "@/lib/services/inbox/offered-subsystems";

/** What the inbox must know of a person: their subsystems, which MAINTAINERS may tell, and their addresses. */
export async function SetUp({ viewer: { db, actor } }: { viewer: Viewer }): Promise<ReactNode> {
  const { email, addresses, subsystems } = await readAccount(db, actor);
  const offered = (await offeredSubsystems(db, [email, ...addresses])).filter((name) => !subsystems.includes(name));
  return (
    <>
      <FollowForm subsystems={subsystems} />
      {offered.length > 0 && (
        <p className="flex flex-wrap items-center gap-2">
          MAINTAINERS lists you for {offered.join(", ")}.
          <ApiButton
            small
            route="PATCH /account"
            input={{ subsystems: [...subsystems, ...offered] }}
            done="Your subsystems are saved."
          >
            Follow these
          </ApiButton>
        </p>
      )}
      <AddressForm email={email} addresses={addresses} />
    </>
  );
}
