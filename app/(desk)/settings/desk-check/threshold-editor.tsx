"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice, Panel } from "@/components/ui/page";
import { Table, Td, Th } from "@/components/ui/table";
import { showToast } from "@/components/ui/toast";
import { METRIC_NAMES, type MetricName } from "@/lib/desk-check/measurement";
import { DEFAULT_THRESHOLDS, METRICS, type Threshold, type Thresholds } from "@/lib/desk-check/thresholds";
import { ThresholdPreview } from "./threshold-preview";

const LEVELS = ["warn", "fail"] as const;
const LEVEL_NAMES = { warn: "Warn", fail: "Return" } as const;

function areEqual(a: Thresholds, b: Thresholds): boolean {
  return METRIC_NAMES.every((metric) => LEVELS.every((level) => a[metric][level] === b[metric][level]));
}

export function ThresholdEditor({ subsystem, saved }: { subsystem: string; saved: Thresholds }): ReactNode {
  const [thresholds, setThresholds] = useState(saved);
  const { run, isPending, error } = useAction("inline");
  const set = (metric: MetricName, level: keyof Threshold, text: string): void =>
    setThresholds({ ...thresholds, [metric]: { ...thresholds[metric], [level]: text === "" ? null : Number(text) } });
  const save = async (): Promise<void> => {
    await callApi("PUT /thresholds/{subsystem}", { subsystem, thresholds });
    showToast({ message: `The thresholds of ${subsystem} are saved.` });
  };
  const head = (
    <>
      <Th className="max-sm:hidden">Gate</Th>
      <Th>Figure</Th>
      <Th>Warn</Th>
      <Th>Return</Th>
      <Th className="max-sm:hidden">Default</Th>
    </>
  );

  return (
    <>
      <Panel
        flush
        title="Thresholds"
        description="An empty field means never. A posting in several subsystems gets the strictest of those that have set their own."
      >
        <Form onSubmit={() => run(save)}>
          <Table label="Thresholds" head={head}>
            {METRIC_NAMES.map((metric) => {
              const { gate, label, lessIsWorse, ...defaults } = METRICS[metric];
              const bound = lessIsWorse ? "under" : "from";
              return (
                <tr key={metric}>
                  <Td className="text-muted max-sm:hidden">{gate}</Td>
                  <Td>{label}</Td>
                  {LEVELS.map((level) => (
                    <Td key={level} className="whitespace-nowrap">
                      <span className="mr-2 inline-block w-9 text-muted text-xs max-sm:block">{bound}</span>
                      <Input
                        type="number"
                        min={1}
                        max={1_000_000}
                        placeholder="never"
                        className="w-20"
                        aria-label={`${label}: ${LEVEL_NAMES[level]} ${bound}`}
                        value={thresholds[metric][level] ?? ""}
                        onChange={(event) => set(metric, level, event.target.value)}
                      />
                    </Td>
                  ))}
                  <Td className="whitespace-nowrap text-muted max-sm:hidden">
                    {LEVELS.map((level) => defaults[level] ?? "never").join(" / ")}
                  </Td>
                </tr>
              );
            })}
          </Table>
          <div className="flex flex-wrap items-center gap-2 border-t p-3">
            <Button type="submit" variant="primary" disabled={isPending || areEqual(thresholds, saved)}>
              Save
            </Button>
            <Button
              disabled={areEqual(thresholds, DEFAULT_THRESHOLDS)}
              onClick={() => setThresholds(DEFAULT_THRESHOLDS)}
            >
              Fill in the defaults
            </Button>
            {!areEqual(thresholds, saved) && (
              <span className="text-muted">Not saved yet. The preview shows the effect.</span>
            )}
            {error && <Notice tone="bad">{error}</Notice>}
          </div>
        </Form>
      </Panel>
      <ThresholdPreview subsystem={subsystem} thresholds={thresholds} />
    </>
  );
}
