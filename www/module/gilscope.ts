export { init as default, init } from "#wasm";
