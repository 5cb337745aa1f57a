/** Loads the simulator and starts a page, or says why it cannot. */
import { init } from "#wasm";

export function explain(problem: string): void {
  const notice = Object.assign(document.createElement("p"), { textContent: problem, role: "alert" });
  notice.className = "notice problem fatal";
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
