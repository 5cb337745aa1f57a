import { LitElement } from "lit";

/** Renders without a shadow root, so that one style sheet serves every part and labels find their inputs. */
export class Part extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected emit<Detail>(type: string, detail?: Detail): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
