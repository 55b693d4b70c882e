import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Every page is made on request, so fetching those behind all visible links would only load the server. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
