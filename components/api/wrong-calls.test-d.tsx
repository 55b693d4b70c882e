// Never run. The type check fails if one of these mistakes stops being an error.
import { ApiButton, ApiForm } from "./api-form";
import { callApi } from "./call-api";
import { controlsFor } from "./controls";

const { Input } = controlsFor<"POST /series/{id}/notes">();

export const MISTAKES = [
  // @ts-expect-error: no such path
  callApi("GET /cluster/{id}", { id: 1 }),
  // @ts-expect-error: another method
  callApi("PUT /clusters/{id}/same", { id: 1, otherId: 2 }),
  // @ts-expect-error: a missing field
  callApi("POST /clusters/{id}/same", { id: 1 }),
  // @ts-expect-error: a misspelt field
  callApi("GET /clusters", { stauts: "open" }),
  // @ts-expect-error: a date arrives as text
  callApi("PUT /inbox/seen", { at: null }).then(({ seenAt }) => seenAt.getTime()),
  // @ts-expect-error: a button has no fields of its own
  <ApiButton key="button" route="POST /series/{id}/notes" input={{ id: 1 }}>
    Add
  </ApiButton>,
  // @ts-expect-error: the path's parameter is missing
  <ApiForm key="form" route="POST /series/{id}/notes" submit="Add" />,
  // @ts-expect-error: not one of the route's fields
  <Input key="control" name="note" />,
];
