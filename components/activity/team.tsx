"use client";

import { createContext, type ReactNode, useContext } from "react";
import { Options } from "@/components/labelled-options";
import { Checkbox, Select } from "@/components/ui/field";
import type { Teammate } from "@/lib/services/activity/involvement";

type Team = { team: Teammate[]; userId: number | null };

const TeamContext = createContext<Team>({ team: [], userId: null });

export function TeamProvider({ children, ...team }: Team & { children: ReactNode }): ReactNode {
  return <TeamContext value={team}>{children}</TeamContext>;
}

export function useTeam(): Team {
  return useContext(TeamContext);
}

/** For a `FilterBar`. */
export function InvolvementFilters({ assignee, watcher }: { assignee?: number; watcher?: number }): ReactNode {
  const { team, userId } = useTeam();
  if (userId === null) return null;
  return (
    <>
      <Select name="assignee" aria-label="Assignee" defaultValue={assignee ?? ""} className="max-w-40">
        <option value="">Any assignee</option>
        <Options of={team.map(({ id, name }) => [id, id === userId ? "Assigned to me" : name])} />
      </Select>
      <Checkbox name="watcher" value={userId} label="Watched" defaultChecked={watcher === userId} />
    </>
  );
}
