/** The bundler copies an imported wasm file under a hashed name, and the import is that name. */
declare module "*.wasm" {
  const relativeUrl: string;
  export default relativeUrl;
}

/** The bundler gathers imported styles into one sheet, and links it from the page. */
declare module "*.css";
