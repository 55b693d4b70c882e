"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { Button } from "@/components/ui/button";
import { type Column, type Columns, column, DataTable } from "@/components/ui/data-table";
import { Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice, Panel } from "@/components/ui/page";
import { showToast } from "@/components/ui/toast";
import { METRIC_NAMES, type MetricName } from "@/lib/desk-check/measurement";
import { DEFAULT_THRESHOLDS, METRICS, type Threshold, type Thresholds } from "@/lib/desk-check/thresholds";
import { ThresholdPreview } from "./threshold-preview";

const LEVELS = ["warn", "fail"] as const;
const LEVEL_NAMES = { warn: "Warn", fail: "Return" } as const;
const ROWS = METRIC_NAMES.map((metric) => ({
  metric,
  ...METRICS[metric],
  bound: METRICS[metric].lessIsWorse ? "under" : "from",
}));

type Row = (typeof ROWS)[number];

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
  const limit = (level: keyof Threshold): Column<Row> =>
    column({ heading: LEVEL_NAMES[level], cellClass: "whitespace-nowrap" }, ({ metric, label, bound }) => (
      <>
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
      </>
    ));
  const columns: Columns<Row> = [
    column({ heading: "Gate", className: "max-sm:hidden", cellClass: "text-muted" }, ({ gate }) => gate),
    column("Figure", ({ label }) => label),
    ...LEVELS.map(limit),
    column({ heading: "Default", className: "max-sm:hidden", cellClass: "whitespace-nowrap text-muted" }, (defaults) =>
      LEVELS.map((level) => defaults[level] ?? "never").join(" / "),
    ),
  ];

  return (
    <>
      <Panel
        flush
        title="Thresholds"
        description="An empty field means never. A posting in several subsystems gets the strictest of those that have set their own."
      >
        <Form onSubmit={() => run(save)}>
          <DataTable label="Thresholds" rows={ROWS} rowKey="metric" columns={columns} />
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
