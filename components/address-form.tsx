import type { ReactNode } from "react";
import { controlsFor } from "@/components/api/controls";
import { ApiForm } from "./api/api-form";
import { Field } from "./ui/field";

const { Input } = controlsFor<"PATCH /account">();

export function AddressForm({ email, addresses }: { email: string; addresses: string[] }): ReactNode {
  return (
    // It leaves its dialog open, where the addresses may bring an offer of subsystems.
    <ApiForm
      inline
      reset
      route="PATCH /account"
      input={{ addresses: [] }}
      submit="Save addresses"
      done="Addresses saved."
    >
      <Field label={`Addresses that you write from, besides ${email}`} className="grow">
        <Input
          key={addresses.join()}
          name="addresses"
          defaultValue={addresses.join(", ")}
          placeholder="me@kernel.org, me@work.example"
        />
      </Field>
    </ApiForm>
  );
}
