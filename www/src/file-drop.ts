/** Lets files be dropped anywhere on the page. */

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;

const highlight = (on: boolean): boolean => document.body.classList.toggle("dropping", on);

export function watchDrops(dropped: (files: File[]) => void): void {
  addEventListener("dragover", (event) => highlight(hasFiles(event)) && event.preventDefault());
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    highlight(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    dropped([...(event.dataTransfer?.files ?? [])]);
  });
}
