/**
 * The first module's functions that only the tabs and recordings call.
 * The site's build moves them to a file of their own, which it puts in this empty one's place.
 */
import laterFile from "#bindings/nothing.wasm";
import { add_later_half } from "#wasm";

let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  const response = await fetch(new URL(laterFile, import.meta.url));
  add_later_half(await WebAssembly.compile(await response.arrayBuffer()));
}

export function loadLaterHalf(): Promise<void> {
  loading ??= load();
  return loading;
}
