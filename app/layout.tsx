import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Toasts } from "@/components/ui/toast";
import "./globals.css";

// Every page carries a nonce for its content security policy, so none can be built ahead.
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { default: "Oopsdesk", template: "%s · Oopsdesk" },
  icons: "/icon.svg",
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        {children}
        <Toasts />
      </body>
    </html>
  );
}
