import { jsx as reactJsx, jsxs as reactJsxs } from "react/jsx-runtime";
import { withHonestText } from "./honest-text";

export { Fragment, type JSX } from "react/jsx-runtime";

export const jsx: typeof reactJsx = (type, props, key) => reactJsx(type, withHonestText(type, props), key);
export const jsxs: typeof reactJsxs = (type, props, key) => reactJsxs(type, withHonestText(type, props), key);
