/** Serves dist/ as a demanding host would: from a sub-path, under a strict content security policy. */
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import sirv from "sirv";

const SUB_PATH = "/some/sub-path/";
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:";

/** An empty page beside the site's files, for scripts that use the module alone. */
const BLANK_PAGE = "blank.html";

/**
 * Starts the server on a free port.
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve() {
  const files = sirv(path.resolve(import.meta.dirname, "../dist"), { dev: true });
  const server = http.createServer((request, response) => {
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("Access-Control-Allow-Origin", "*");
    if (!request.url?.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    if (request.url !== `/${BLANK_PAGE}`) return files(request, response);
    response.writeHead(200, { "Content-Type": "text/html" }).end("<!doctype html><title>Blank</title>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${SUB_PATH}`, close: () => server.close().closeAllConnections() };
}

if (import.meta.main) console.log((await serve()).url);
