import { launch } from "./launch.ts";
import "./app.ts";

await launch("gil-app");
