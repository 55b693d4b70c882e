"use client";

import { LogOut } from "lucide-react";
import { signOut } from "next-auth/react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export function SignOut(): ReactNode {
  const leave = (): Promise<void> => signOut({ redirect: false }).then(() => window.location.assign("/sign-in"));
  return (
    <Button variant="quiet" aria-label="Sign out" title="Sign out" onClick={leave}>
      <LogOut />
    </Button>
  );
}
