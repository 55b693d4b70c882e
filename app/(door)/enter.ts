import { signIn } from "next-auth/react";

/** Signs in and loads `destination`. Throws an Error whose message can be shown. */
export async function enter(email: string, password: string, destination: string): Promise<void> {
  const result = await signIn("credentials", { email, password, redirect: false });
  if (!result?.ok || result.error) {
    throw new Error(
      !result?.error || result.error === "CredentialsSignin" ? "The address or password is wrong." : result.error,
    );
  }
  // A full load, so that nothing cached from before the sign-in is shown.
  const target = new URL(destination, window.location.origin);
  window.location.assign(target.origin === window.location.origin ? target : "/");
}
