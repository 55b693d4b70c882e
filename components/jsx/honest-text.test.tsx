import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { FindingText } from "@/components/findings/finding-text";

const [reversed, hebrew] = ["\u202e1024\u202c;", "שלום עולם"];
const mark = (code: string) => `<bdi class="hidden-character">&lt;U+${code}&gt;</bdi>`;

test("hidden characters are spelled out wherever text is shown", () => {
  expect(renderToStaticMarkup(<pre>limit = {reversed}</pre>)).toBe(
    `<pre>limit = <span>${mark("202E")}1024${mark("202C")};</span></pre>`,
  );
  const elsewhere = (
    <div title={reversed}>
      {[[reversed]]}
      <option>{reversed}</option>
      <FindingText text={`${reversed} \`${reversed}\``} />
    </div>
  );
  expect(renderToStaticMarkup(elsewhere).match(/U\+202E|\u202e/g)).toEqual(Array(5).fill("U+202E"));
});

test("right-to-left words are isolated, and what is being edited is left alone", () => {
  expect(renderToStaticMarkup(<p>{`${hebrew} 3 days ago`}</p>)).toBe(
    `<p><span><bdi>${hebrew}</bdi> 3 days ago</span></p>`,
  );
  expect(renderToStaticMarkup(<textarea defaultValue={reversed} />)).toBe(`<textarea>${reversed}</textarea>`);
});
