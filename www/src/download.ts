const LONGEST_NAME = 60;

/** Hands the reader a file. */
export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The title's own letters, in any script. */
export function fileStem(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["gilscope"];
  return [...words.join("-")].slice(0, LONGEST_NAME).join("");
}
