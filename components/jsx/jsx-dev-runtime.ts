import { jsxDEV as reactJsxDev } from "react/jsx-dev-runtime";
import { withHonestText } from "./honest-text";

export { Fragment, type JSX } from "react/jsx-dev-runtime";

export const jsxDEV: typeof reactJsxDev = (type, props, ...rest) =>
  reactJsxDev(type, withHonestText(type, props), ...rest);
