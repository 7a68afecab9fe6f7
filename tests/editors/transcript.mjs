// Turns what an editor sent the server into a transcript: `node tests/editors/transcript.mjs RECORDING`.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// JSON has no raw line breaks, so a header cannot be part of a message.
const bodies = readFileSync(process.argv[2], 'utf8').split(/Content-Length: \d+\r\n(?:.+\r\n)*?\r\n/);
// Answers to the server's requests have no method. A replay gives its own, and waits for each reply.
const messages = bodies
  .filter(Boolean)
  .map((body) => JSON.parse(body))
  .filter(({ method }) => method && method !== '$/cancelRequest');

const { rootUri } = messages[0].params;
messages[0].params.processId = null;
for (const { id, method, params } of messages) {
  // An editor passes diagnostics back with their links into the user's cache folder.
  const line = JSON.stringify({ id, method, params }, (key, value) => (key === 'codeDescription' ? undefined : value));
  console.log(line.replaceAll(rootUri, 'file:///project').replaceAll(fileURLToPath(rootUri), '/project'));
}
