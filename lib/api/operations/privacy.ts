import { byId } from "@/lib/services/fields";
import { getVisibility, setVisibility, visibilitySchema } from "@/lib/services/privacy/set-visibility";
import { operation } from "../operation";

export const getClusterVisibility = operation("GET /clusters/{id}/visibility", {
  summary: "See who may read a cluster",
  access: "viewer",
  input: byId,
  run: ({ id }, { db, actor }) => getVisibility(db, actor, "cluster", id),
});

export const putClusterVisibility = operation("PUT /clusters/{id}/visibility", {
  summary: "Set who may read a cluster",
  access: "maintainer",
  input: visibilitySchema,
  run: (input, { db, actor }) => setVisibility(db, actor, "cluster", input),
});

export const getSeriesVisibility = operation("GET /series/{id}/visibility", {
  summary: "See who may read a series",
  access: "viewer",
  input: byId,
  run: ({ id }, { db, actor }) => getVisibility(db, actor, "series", id),
});

export const putSeriesVisibility = operation("PUT /series/{id}/visibility", {
  summary: "Set who may read a series",
  access: "maintainer",
  input: visibilitySchema,
  run: (input, { db, actor }) => setVisibility(db, actor, "series", input),
});
