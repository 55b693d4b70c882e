"use client";

import type { ComponentProps, ReactNode } from "react";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit?: (form: HTMLFormElement) => void };

/** A form that a script submits. It posts, so that Enter before the scripts start puts no field in the address. */
export function Form({ onSubmit, ...props }: Props): ReactNode {
  return (
    <form
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.(event.currentTarget);
      }}
      onKeyDown={(event) => {
        // As it does in a text field.
        if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement) || !event.target.name) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
      {...props}
    />
  );
}
