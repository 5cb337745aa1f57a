/** The styles of an embed's first screen. */

import base from "../../styles/base.css" with { type: "text" };
import chart from "../../styles/chart.css" with { type: "text" };
import compareBar from "../../styles/compare-bar.css" with { type: "text" };
import controls from "../../styles/controls.css" with { type: "text" };
import embed from "../../styles/embed.css" with { type: "text" };
import result from "../../styles/result.css" with { type: "text" };
import tabs from "../../styles/tabs.css" with { type: "text" };

export const embedStyles: string = base + result + chart + controls + compareBar + tabs + embed;
