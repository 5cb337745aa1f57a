/** An esbuild plugin that minifies the styles that scripts import as text. */
import fs from "node:fs";

/** @type {import("esbuild").Plugin} */
export const textStyles = {
  name: "text-styles",
  setup({ onLoad, esbuild, initialOptions: { minify } }) {
    onLoad({ filter: /\.css$/ }, async (file) => {
      if (file.with.type !== "text") return undefined;
      const { code } = await esbuild.transform(fs.readFileSync(file.path), { loader: "css", minify });
      return { contents: code, loader: "text" };
    });
  },
};
