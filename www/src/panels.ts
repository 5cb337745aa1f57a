/** The tabs and the comparison, which the page and embeds fetch after their first chart. */
import explaining from "../styles/explaining.css" with { type: "text" };
import explore from "../styles/explore.css" with { type: "text" };
import "./explore/sweep.ts";
import "./plots.ts";
import "./stepper.ts";
import "./why.ts";

export { comparisonView } from "./explore/compare-table.ts";
export { ComparedRuns, loadExtras } from "./extras.ts";

export const styles: string[] = [explaining, explore];
