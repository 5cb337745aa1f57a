/** All of the page that its first screen does not show. It is fetched after the first chart, or when it is wanted. */

import editor from "../styles/editor.css" with { type: "text" };
import dialog from "../styles/embed-dialog.css" with { type: "text" };
import exporting from "../styles/export.css" with { type: "text" };
import fields from "../styles/fields.css" with { type: "text" };
import form from "../styles/form.css" with { type: "text" };
import json from "../styles/json.css" with { type: "text" };
import realPython from "../styles/real-python.css" with { type: "text" };
import { styles as panels } from "./panels.ts";
import "./embed/dialog.ts";
import "./explore/advice.ts";
import "./export-menu.ts";
import "./json-view.ts";
import "./real-python.ts";
import "./recording.ts";

export * as fullEditor from "./editor/full.ts";

export const styles: string[] = [...panels, editor + fields + form + exporting + dialog + json + realPython];
