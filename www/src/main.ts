import { launch } from "./launch.ts";
import "./app.ts";

await launch(() => document.createElement("gil-app"));
