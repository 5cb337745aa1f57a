/** Loads the simulator and starts a page, or says why it cannot. */
import { init } from "#wasm";
import { problemNotice } from "./notices.ts";

export function explain(problem: string): void {
  const notice = problemNotice(problem);
  notice.classList.add("fatal");
  document.body.prepend(notice);
}

export async function launch(make: () => HTMLElement | Promise<HTMLElement>): Promise<void> {
  try {
    await init().catch(({ message }: Error) => {
      throw new Error(`${message}. Reload the page, and check that this browser allows WebAssembly.`);
    });
    document.body.append(await make());
  } catch (error) {
    explain((error as Error).message);
  } finally {
    document.querySelector("#loading")?.remove();
  }
}
