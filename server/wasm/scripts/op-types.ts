// Writes the types of the edit ops from their published schema: `op-types.ts [FILE]`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, type JSONSchema } from 'json-schema-to-typescript';

interface Batch {
  definitions: { ops: { items: { oneOf: (JSONSchema & { properties: { op: { const: string } } })[] } } };
}

const here = join(import.meta.dirname, '..');
const batch = JSON.parse(readFileSync(join(here, '../../docs/schemas/ops.schema.json'), 'utf8')) as Batch;
const oneOf = batch.definitions.ops.items.oneOf.map((op) => ({ ...op, title: `${op.properties.op.const} op` }));
const types = await compile({ oneOf }, 'Op', {
  bannerComment: '// Made from docs/schemas/ops.schema.json by `npm run op-types --workspace server/wasm`.',
  style: { printWidth: 120, singleQuote: true, bracketSpacing: true, trailingComma: 'all' },
});
writeFileSync(process.argv[2] ?? join(here, 'js', 'ops.ts'), types);
